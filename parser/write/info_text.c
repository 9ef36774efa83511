// A trace's metadata and threads, for a terminal.
#include "parser/base/escape.h"
#include "parser/findings/launch.h"
#include "parser/index/system.h"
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

// A system trace's app, the others that `--app` can pick, and its sources.
static void write_choices(const struct index *index, struct writer *out)
{
    enum { SHOWN_APPS = 5 };
    uint32_t other_count = 0;
    for (uint32_t i = 0; i < index->counts[SECTION_PROCESSES]; i++) {
        const struct system_process *process = &index->processes[i];
        if (!process->is_of_app && (!process->is_offered || ++other_count > SHOWN_APPS))
            continue;
        write_label(out, !i ? "Process" : other_count == 1 ? "Others" : "");
        write_terminal_text(out, process->name ? index->text + process->name : "unnamed");
        write_format(out, " (%" PRIu32 ")%s\n", process->pid,
                     other_count == 1 ? "; pick one with --app" : "");
    }
    if (other_count > SHOWN_APPS)
        write_format(out, "%*sand %" PRIu32 " more, which --json lists\n", LABEL_WIDTH, "",
                     other_count - SHOWN_APPS);
    write_label(out, "Source");
    write_unescaped(out, source_names[index->source]);
    for (int source = SOURCE_METHODS; source < SOURCE_COUNT; source++)
        if (source != (int)index->source && index_with_source(index, (enum source)source))
            write_format(out, "; also --source %s", source_names[source]);
    write_char(out, '\n');
}

static void write_metadata(const struct selection *selection, const struct launch *launch,
                           struct writer *out)
{
    const struct index_metadata *metadata = &selection->index->metadata;
    write_label(out, "Layout");
    write_format(out, "%s, %s record%s\n", selection->index->text + metadata->format_name,
                 format_count(metadata->record_count).text, metadata->record_count == 1 ? "" : "s");
    write_label(out, "Mode");
    write_unescaped(out, mode_names[selection->mode]);
    if (selection->interval_ns)
        write_format(out, " about every %s", format_duration(selection->interval_ns).text);
    write_unescaped(out, " (");
    write_terminal_text(out, mode_evidence(selection));
    write_unescaped(out, ")\n");
    write_label(out, "Duration");
    write_format(out, "%s\n", format_duration(metadata->duration_ns).text);
    if (launch->is_found) {
        write_label(out, "Start-up");
        write_format(out, "%s, from %s%s\n",
                     format_duration(launch->end_ns - launch->start_ns).text,
                     format_duration(launch->start_ns).text,
                     launch->is_complete ? "" : " (the first frame is not recorded to its end)");
    }
    write_label(out, "Clocks");
    write_unescaped(out, !metadata->has_cpu   ? "wall\n"
                         : metadata->has_wall ? "wall and CPU\n"
                                              : "CPU\n");
    if (index_is_system_trace(selection->index))
        write_choices(selection->index, out);
    if (selection->index->source != SOURCE_SECTIONS)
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

static void write_thread_heading(const struct index *index, struct writer *out)
{
    static const char *const states[] = {"Running", "Runnable", "Sleeping", "I/O"};
    write_format(out, "  %*s", ID_WIDTH, "Id");
    write_cell(out, TIME_WIDTH, "Wall");
    write_cell(out, TIME_WIDTH, "CPU");
    for (size_t i = 0; i < COUNT_OF(states) && index_is_system_trace(index); i++)
        write_cell(out, TIME_WIDTH, states[i]);
    if (!index_is_system_trace(index))
        write_cell(out, TIME_WIDTH, "Assumed");
    write_cell(out, COUNT_WIDTH, "Records");
    write_unescaped(out, "  Name\n");
}

static void write_thread(const struct selection *selection, const struct index_thread *thread,
                         struct writer *out)
{
    const struct index *index = selection->index;
    uint64_t assumed_ns = selection_assumed_ns(selection, thread);
    write_format(out, "  %*" PRIu32, ID_WIDTH, thread->id);
    write_cell(out, TIME_WIDTH,
               index->metadata.has_wall
                   ? format_duration(selection_thread_wall_ns(selection, thread)).text
                   : "-");
    write_cell(out, TIME_WIDTH,
               index->metadata.has_cpu ? format_duration(thread_cpu_ns(index, thread)).text : "-");
    if (index_is_system_trace(index)) {
        struct state_times times = index_state_times(index, thread->id, 0, END_OF_TIME);
        for (int state = STATE_RUNNING; state < STATE_COUNT; state++)
            write_cell(out, TIME_WIDTH,
                       index_has_states(index, thread->id) ? format_duration(times.ns[state]).text
                                                           : "-");
    } else {
        write_cell(out, TIME_WIDTH, assumed_ns ? format_duration(assumed_ns).text : "-");
    }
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

static bool write_threads(const struct selection *selection, struct writer *out, struct error *err)
{
    const struct index *index = selection->index;
    uint32_t count = index->counts[SECTION_THREADS];
    CLEANUP(free_pointer) struct index_thread *threads = allocate(count, sizeof *threads, err);
    if (!threads)
        return false;
    memcpy(threads, index->threads, count * sizeof *threads);
    qsort(threads, count, sizeof *threads, compare_threads);
    write_format(out, "\n%s thread%s with records\n", format_count(count).text,
                 count == 1 ? "" : "s");
    if (count)
        write_thread_heading(index, out);
    for (uint32_t i = 0; i < count; i++)
        write_thread(selection, &threads[i], out);
    return true;
}

bool write_info_text(const struct selection *selection, struct writer *out, struct error *err)
{
    struct launch launch;
    if (!launch_find(selection->index, selection->query, &launch, err))
        return false;
    write_metadata(selection, &launch, out);
    write_properties(selection->index, out);
    return write_threads(selection, out, err);
}
