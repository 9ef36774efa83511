// The facts about a trace, for a terminal.
#include "parser/base/escape.h"
#include "parser/write/text_table.h"
#include "parser/write/writers.h"

#include <inttypes.h>
#include <stdio.h>

enum { LABEL_WIDTH = 10, TIME_WIDTH = 9, ID_WIDTH = 7, COUNT_WIDTH = 11 };

static void write_label(struct writer *out, const char *label)
{
    write_format(out, "%-*s", LABEL_WIDTH, label);
}

static void write_app_packages(const struct frames *frames, struct writer *out)
{
    write_label(out, "App");
    for (size_t i = 0; i < frames->app_packages.count; i++) {
        struct span package = frames->app_packages.items[i];
        char text[200];
        (void)snprintf(text, sizeof text, "%s%.*s", i ? ", " : "",
                       (int)min_u64(package.length, sizeof text), package.start);
        text_make_printable(text);
        write_unescaped(out, text);
    }
    write_unescaped(out, frames->app_packages.count ? "\n"
                                                    : "not found; name its packages with --app\n");
}

static void write_facts(const struct selection *selection, struct writer *out)
{
    const struct index_facts *facts = &selection->index->facts;
    write_label(out, "Layout");
    write_format(out, "%s, %s record%s\n", layout_names[facts->layout],
                 format_count(facts->record_count).text, facts->record_count == 1 ? "" : "s");
    write_label(out, "Mode");
    write_unescaped(out, mode_names[selection->mode]);
    if (selection->interval_ns)
        write_format(out, " about every %s", format_duration(selection->interval_ns).text);
    write_unescaped(out, " (");
    write_terminal_text(out, mode_evidence(selection));
    write_unescaped(out, ")\n");
    write_label(out, "Duration");
    write_format(out, "%s\n", format_duration(facts->duration_ns).text);
    write_label(out, "Clocks");
    write_unescaped(out, !facts->has_cpu ? "wall\n" : facts->has_wall ? "wall and CPU\n" : "CPU\n");
    write_app_packages(&selection->frames, out);
    if (selection->query->renaming) {
        const struct renaming_counts *counts = &selection->query->renaming->counts;
        write_label(out, "Mapping");
        write_format(out, "%s of %s methods resolved (%s)\n", format_count(counts->resolved).text,
                     format_count(counts->methods).text,
                     format_share(counts->resolved, counts->methods).text);
    }
}

static void write_properties(const struct index *index, struct writer *out)
{
    enum { KEY_WIDTH = 26 };
    if (index->counts[SECTION_PROPERTIES])
        write_unescaped(out, "\nProperties\n");
    for (uint32_t i = 0; i < index->counts[SECTION_PROPERTIES]; i++) {
        const char *key = index->text + index->properties[i].key;
        write_unescaped(out, "  ");
        write_terminal_text(out, key);
        write_format(out, "%*s", text_width(key) < KEY_WIDTH ? KEY_WIDTH - text_width(key) : 1, "");
        write_terminal_text(out, index->text + index->properties[i].value);
        write_char(out, '\n');
    }
}

static void write_thread(const struct index *index, const struct index_thread *thread,
                         struct writer *out)
{
    uint64_t assumed_ns = thread_assumed_ns(index, thread);
    write_format(out, "  %*" PRIu32, ID_WIDTH, thread->id);
    write_cell(out, TIME_WIDTH,
               index->facts.has_wall ? format_duration(thread_wall_ns(index, thread)).text : "-");
    write_cell(out, TIME_WIDTH,
               index->facts.has_cpu ? format_duration(thread_cpu_ns(index, thread)).text : "-");
    write_cell(out, TIME_WIDTH, assumed_ns ? format_duration(assumed_ns).text : "-");
    write_cell(out, COUNT_WIDTH, format_count(thread->record_count).text);
    write_unescaped(out, "  ");
    write_terminal_text(out, index->text + thread->name);
    write_char(out, '\n');
}

// The main thread, then the busiest.
static int compare_threads(const void *left, const void *right)
{
    const struct index_thread *a = left;
    const struct index_thread *b = right;
    int order = compare_u64(b->is_main, a->is_main);
    order = order ? order : compare_u64(b->busy_cpu_ns, a->busy_cpu_ns);
    order = order ? order : compare_u64(b->busy_ns, a->busy_ns);
    return order ? order : compare_u64(a->id, b->id);
}

static bool write_threads(const struct index *index, struct writer *out, struct error *err)
{
    uint32_t count = index->counts[SECTION_THREADS];
    CLEANUP(free_pointer) struct index_thread *threads = allocate(count, sizeof *threads, err);
    if (!threads)
        return false;
    memcpy(threads, index->threads, count * sizeof *threads);
    qsort(threads, count, sizeof *threads, compare_threads);
    write_format(out, "\n%s thread%s with records\n", format_count(count).text,
                 count == 1 ? "" : "s");
    if (count)
        write_format(out, "  %*s  %*s  %*s  %*s  %*s  Name\n", ID_WIDTH, "Id", TIME_WIDTH, "Wall",
                     TIME_WIDTH, "CPU", TIME_WIDTH, "Assumed", COUNT_WIDTH, "Records");
    for (uint32_t i = 0; i < count; i++)
        write_thread(index, &threads[i], out);
    return true;
}

bool write_info_text(const struct selection *selection, struct writer *out, struct error *err)
{
    write_facts(selection, out);
    write_properties(selection->index, out);
    return write_threads(selection->index, out, err);
}
