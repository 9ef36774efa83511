#include "parser/write/set_parts.h"

#include "parser/write/shown_rows.h"
#include "parser/write/text_table.h"

#include <inttypes.h>

enum { SHARE_WIDTH = 6, TIME_WIDTH = 9 };

static void put_notes(struct json *json, const char *key, const set_notes *notes)
{
    json_open(json, key, '[');
    for (size_t i = 0; i < notes->count; i++) {
        const struct set_note *note = &notes->items[i];
        json_open(json, NULL, '{');
        json_put_text(json, "code", note->code);
        json_put_number(json, "count", note->trace_count);
        json_put_text(json, "message", note->message);
        json_put_texts(json, "examples", note->ids, min_u64(note->trace_count, MAX_NOTE_EXAMPLES));
        json_close(json, '}');
    }
    json_close(json, ']');
}

bool json_put_set(struct json *json, const struct tree *tree, struct error *err)
{
    if (!tree->merged)
        return true;
    const struct merged_set *set = tree->merged->set;
    CLEANUP(set_notes_deinit) set_notes notes = {0};
    if (!set_notes_init_left_out(&notes, set, err))
        return false;
    json_put_number(json, "trace_count", set->trace_count);
    json_put_number(json, "left_out_count", merged_set_left_out_count(set));
    put_notes(json, "left_out", &notes);
    if (tree->merged->revision)
        json_put_text(json, "set_revision", tree->merged->revision);
    return true;
}

void json_put_spread(struct json *json, const struct spread *spread)
{
    if (!spread)
        return;
    json_put_number(json, "traces", spread->traces);
    json_put_number_or_null(json, "p50_ns", spread->traces, spread->p50_ns);
    json_put_number_or_null(json, "p90_ns", spread->traces, spread->p90_ns);
    json_put_number_or_null(json, "slowest_ns", spread->traces, spread->slowest_ns);
    json_put_text(json, "slowest_trace", spread->slowest_trace);
}

void write_spread_csv(struct writer *out, const struct spread *spread)
{
    write_format(out, ",%zu,%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",", spread->traces, spread->p50_ns,
                 spread->p90_ns, spread->slowest_ns);
    write_csv_field(out, spread->slowest_trace);
}

void json_put_label_groups(struct json *json, const struct method_spread *spread,
                           const struct query *query)
{
    json_put_text(json, "by", query->by_label);
    json_put_number(json, "group_count", spread->groups.count);
    json_open(json, "groups", '[');
    const struct shown_rows rows = shown_rows(spread->groups.count, query);
    for (size_t i = rows.first; i < rows.end; i++) {
        const struct label_group *group = &spread->groups.items[i];
        json_open(json, NULL, '{');
        json_put_text(json, "value", group->value);
        json_put_number(json, "trace_count", group->trace_count);
        json_put_number(json, "total_ns", group->total_ns);
        json_put_spread(json, &group->spread);
        json_close(json, '}');
    }
    json_close(json, ']');
}

void write_spread_heading(struct writer *out)
{
    write_cell(out, SHARE_WIDTH, "Traces");
    write_cell(out, TIME_WIDTH, "P50");
    write_cell(out, TIME_WIDTH, "P90");
}

void write_spread_cells(struct writer *out, const struct tree *tree, const struct spread *spread)
{
    write_cell(out, SHARE_WIDTH, format_share(spread->traces, tree->merged->set->trace_count).text);
    write_cell(out, TIME_WIDTH, format_duration(spread->p50_ns).text);
    write_cell(out, TIME_WIDTH, format_duration(spread->p90_ns).text);
}

// A thread or a package, over the summed traces.
struct name_sums {
    const char *name;
    bool is_thread;
    size_t trace_count;
    const struct set_member *last_member; // So that a pool counts once in each trace.
    uint64_t record_count;
    struct times busy;
};

static struct name_sums *count_name(struct name_sums *by_frame, const struct merged_tree *merged,
                                    uint32_t frame, const struct set_member *member)
{
    struct name_sums *sums = &by_frame[frame];
    sums->name = merged->frames.items[frame].name;
    sums->is_thread = merged->set->merge.frames.items[frame].is_thread;
    sums->trace_count += sums->last_member != member;
    sums->last_member = member;
    return sums;
}

static int compare_names(const void *left, const void *right)
{
    const struct name_sums *a = left;
    const struct name_sums *b = right;
    int order = (strcmp(b->name, "main") == 0) - (strcmp(a->name, "main") == 0);
    order = order ? order : compare_u64(b->trace_count, a->trace_count);
    return order ? order : strcmp(a->name, b->name);
}

// The main thread comes first, and then the most common names. The caller frees the result.
static struct name_sums *sum_names(const struct merged_tree *merged, size_t *count_out,
                                   struct error *err)
{
    const struct merged_set *set = merged->set;
    struct name_sums *names = allocate(merged->frames.count, sizeof *names, err);
    if (!names)
        return NULL;
    for (size_t i = 0; i < set->entries.count; i++) {
        const struct set_member *member = set->entries.items[i].member;
        if (!set->entries.items[i].is_summed)
            continue;
        for (size_t j = 0; j < member->app_packages.count; j++)
            count_name(names, merged, member->app_packages.items[j], member);
        for (size_t j = 0; j < member->threads.count; j++) {
            const struct member_thread *thread = &member->threads.items[j];
            struct name_sums *sums = count_name(names, merged, thread->frame, member);
            sums->record_count += thread->record_count;
            times_add(&sums->busy, thread->busy);
        }
    }
    *count_out = 0;
    for (uint32_t frame = 0; frame < merged->frames.count; frame++)
        if (names[frame].name)
            names[(*count_out)++] = names[frame];
    qsort(names, *count_out, sizeof *names, compare_names);
    return names;
}

static bool put_names(struct json *json, const struct merged_tree *merged, struct error *err)
{
    const struct setup setup = merged->set->setup;
    size_t count;
    CLEANUP(free_pointer) struct name_sums *names = sum_names(merged, &count, err);
    if (!names)
        return false;
    json_open(json, "app_packages", '[');
    for (size_t i = 0; i < count; i++)
        if (!names[i].is_thread)
            json_put_text(json, NULL, names[i].name);
    json_close(json, ']');
    json_open(json, "threads", '[');
    for (const struct name_sums *thread = names; thread < names + count; thread++) {
        if (!thread->is_thread)
            continue;
        json_open(json, NULL, '{');
        json_put_text(json, "name", thread->name);
        json_put_flag(json, "main", strcmp(thread->name, "main") == 0);
        json_put_number(json, "traces", thread->trace_count);
        json_put_number(json, "records", thread->record_count);
        json_put_number_or_null(json, "wall_ns", setup.has_wall, thread->busy.wall_ns);
        json_put_number_or_null(json, "cpu_ns", setup.has_cpu, thread->busy.cpu_ns);
        json_close(json, '}');
    }
    json_close(json, ']');
    return true;
}

bool json_put_set_info(struct json *json, const struct merged_tree *merged, struct error *err)
{
    const struct merged_set *set = merged->set;
    const struct tree_timing *timing = &merged->tree.timing;
    CLEANUP(set_notes_deinit) set_notes warnings = {0};
    if (!set_notes_init_warnings(&warnings, set, err) || !json_put_set(json, &merged->tree, err))
        return false;
    uint64_t record_count = 0;
    for (size_t i = 0; i < set->entries.count; i++)
        if (set->entries.items[i].is_summed)
            record_count += set->entries.items[i].member->record_count;
    json_put_text(json, "source", source_names[set->setup.source]);
    json_put_text(json, "mode", mode_names[timing->mode]);
    json_put_number_or_null(json, "interval_ns", timing->interval_ns, timing->interval_ns);
    json_put_texts(json, "clocks", clock_names + (timing->has_wall ? CLOCK_WALL : CLOCK_CPU),
                   (size_t)timing->has_wall + timing->has_cpu);
    json_put_number(json, "records", record_count);
    json_put_number(json, "duration_ns", timing->end_ns - merged->query.from_ns);
    put_notes(json, "warnings", &warnings);
    return put_names(json, merged, err);
}
