#include "parser/index/system.h"

#include "parser/base/search.h"
#include "parser/model/categories.h"

const struct system_thread *index_system_thread(const struct index *index, uint32_t thread_id)
{
    const struct system_thread *threads = index->system_threads;
    size_t count = index->counts[SECTION_SYSTEM_THREADS];
    size_t at = FIRST_WHERE(i, count, threads[i].id >= thread_id);
    return at < count && threads[at].id == thread_id ? &threads[at] : NULL;
}

bool index_has_states(const struct index *index, uint32_t thread_id)
{
    const struct system_thread *thread = index_system_thread(index, thread_id);
    return thread && thread->change_count;
}

struct state_walk state_walk_start(const struct index *index, uint32_t thread_id, uint64_t from_ns,
                                   uint64_t to_ns)
{
    const struct system_thread *thread = index_system_thread(index, thread_id);
    if (!thread || !thread->change_count)
        return (struct state_walk){0};
    const struct state_change *changes = index->state_changes + thread->first_change;
    size_t interval_count = thread->change_count - 1;
    size_t first = FIRST_WHERE(i, interval_count, changes[i + 1].time_ns > from_ns);
    return (struct state_walk){changes + first, changes + interval_count, from_ns, to_ns};
}

bool state_walk_next(struct state_walk *walk, struct state_interval *interval_out)
{
    while (walk->next != walk->end && walk->next->time_ns < walk->to_ns) {
        const struct state_change *change = walk->next++;
        struct state_interval interval = {max_u64(change->time_ns, walk->from_ns),
                                          min_u64(change[1].time_ns, walk->to_ns),
                                          (enum sched_state)change->state, change->is_io_wait != 0};
        if (interval.state != STATE_UNKNOWN && interval.start_ns < interval.end_ns) {
            *interval_out = interval;
            return true;
        }
    }
    return false;
}

struct state_times index_state_times(const struct index *index, uint32_t thread_id,
                                     uint64_t from_ns, uint64_t to_ns)
{
    struct state_times times = {0};
    times.ns[STATE_UNKNOWN] = saturating_sub(min_u64(to_ns, index->metadata.duration_ns), from_ns);
    struct state_walk walk = state_walk_start(index, thread_id, from_ns, to_ns);
    for (struct state_interval interval; state_walk_next(&walk, &interval);) {
        uint64_t length_ns = interval.end_ns - interval.start_ns;
        times.ns[interval.state] += length_ns;
        times.ns[STATE_UNKNOWN] -= length_ns;
        times.io_wait_ns += interval.is_io_wait ? length_ns : 0;
    }
    return times;
}

static uint32_t first_wait_from(const struct index *index, uint32_t thread_id, uint64_t time_ns)
{
    const struct system_wait *waits = index->waits;
    return (uint32_t)FIRST_WHERE(i, index->counts[SECTION_WAITS],
                                 waits[i].thread == thread_id ? waits[i].start_ns >= time_ns
                                                              : waits[i].thread > thread_id);
}

struct index_slice index_waits_in(const struct index *index, uint32_t thread_id, uint64_t from_ns,
                                  uint64_t to_ns)
{
    uint32_t first = first_wait_from(index, thread_id, from_ns);
    uint32_t end = first_wait_from(index, thread_id, to_ns);
    return (struct index_slice){first, (uint32_t)saturating_sub(end, first)};
}

bool *index_methods_in_source(const struct index *index, struct error *err)
{
    bool *is_used = allocate(index->counts[SECTION_METHODS], sizeof *is_used, err);
    for (uint32_t i = 0; is_used && i < index->counts[SECTION_THREADS]; i++) {
        struct index_slice nodes = index->threads[i].nodes;
        for (uint32_t node = 1; node < nodes.count; node++)
            is_used[index->nodes[nodes.first + node].method] = true;
    }
    return is_used;
}

// The process that a package or an id names; NULL if there is none. A whole name is better than
// the kernel's short one.
static const struct system_process *find_process(const struct index *index, struct span package)
{
    uint64_t pid = UINT64_MAX;
    span_to_u64(package, 10, &pid);
    const struct system_process *found = NULL;
    for (uint32_t i = 0; package.length && i < index->counts[SECTION_PROCESSES]; i++) {
        const struct system_process *process = &index->processes[i];
        struct span name = span_of(index->text + process->name);
        if (process->pid == pid || spans_equal(package_of_process(name), package))
            return process;
        if (!found && is_process_of_package(name, package))
            found = process;
    }
    return found;
}

// The processes of one app have one name, and the first of them stands for it.
static struct other_app app_of(const struct index *index, const struct system_process *process)
{
    struct other_app app = {0, index->text + process->name};
    for (const struct system_process *other = index->processes; !process->is_of_app; other++) {
        app.number += !other->is_of_app;
        if (!other->is_of_app && other->name == process->name)
            break;
    }
    return app;
}

bool index_find_app(const struct index *index, const char *wanted, struct other_app *app_out,
                    struct error *err)
{
    *app_out = (struct other_app){0};
    if (!wanted || !*wanted || !index_is_system_trace(index))
        return true;
    struct span own = span_of(index_property(index, "app-package"));
    for (struct span rest = span_of(wanted); rest.length;) {
        struct span package = package_of_process(app_package_next(&rest));
        const struct system_process *process = find_process(index, package);
        if (process)
            *app_out = app_of(index, process);
        if (process || (own.length && spans_equal(own, package)))
            return true;
    }
    if (is_app_within_any(own, wanted))
        return true;
    char examples[200] = "";
    text_join(examples, "", "%.60s", own.start);
    for (uint32_t i = 0, count = 0; i < index->counts[SECTION_PROCESSES] && count < 2; i++) {
        count += index->processes[i].is_offered != 0;
        if (index->processes[i].is_offered)
            text_join(examples, ", ", "%.60s", index->text + index->processes[i].name);
    }
    return error_no_such_app(err, wanted, *examples ? examples : index_property(index, "pid"));
}

static bool is_interval(const struct index *index, uint64_t start_ns, uint64_t end_ns)
{
    return start_ns <= end_ns && end_ns <= index->metadata.duration_ns;
}

static bool are_states_valid(const struct index *index)
{
    uint64_t change_count = 0;
    for (uint32_t i = 0; i < index->counts[SECTION_SYSTEM_THREADS]; i++) {
        const struct system_thread *thread = &index->system_threads[i];
        if (thread->first_change != change_count || !index_has_text_at(index, thread->name))
            return false;
        change_count += thread->change_count;
        if (change_count > index->counts[SECTION_STATE_CHANGES])
            return false;
        uint64_t time_ns = 0;
        for (uint32_t j = thread->first_change; j < change_count; j++) {
            const struct state_change *change = &index->state_changes[j];
            if (change->state >= STATE_COUNT || !is_interval(index, time_ns, change->time_ns))
                return false;
            time_ns = change->time_ns;
        }
    }
    return true;
}

bool index_system_tables_are_valid(const struct index *index)
{
    bool is_valid = are_states_valid(index);
    for (uint32_t i = 0; i < index->counts[SECTION_LAUNCHES]; i++) {
        const struct system_launch *launch = &index->launches[i];
        is_valid &= launch->kind < LAUNCH_KIND_COUNT &&
                    is_interval(index, launch->start_ns, launch->initial_display_ns) &&
                    (!launch->full_display_ns ||
                     is_interval(index, launch->start_ns, launch->full_display_ns));
    }
    for (uint32_t i = 0; i < index->counts[SECTION_FRAMES]; i++) {
        const struct system_frame *frame = &index->frames[i];
        is_valid &= is_interval(index, frame->ui_start_ns, frame->ui_end_ns) &&
                    is_interval(index, frame->draw_start_ns, frame->draw_end_ns);
    }
    for (uint32_t i = 0; i < index->counts[SECTION_ASYNC]; i++) {
        const struct async_section *section = &index->async_sections[i];
        is_valid &= is_interval(index, section->start_ns, section->end_ns) &&
                    index_has_text_at(index, section->name) &&
                    index_has_text_at(index, section->track);
    }
    for (uint32_t i = 0; i < index->counts[SECTION_WAITS]; i++) {
        const struct system_wait *wait = &index->waits[i];
        is_valid &= wait->kind < WAIT_KIND_COUNT &&
                    is_interval(index, wait->start_ns, wait->end_ns) &&
                    index_has_text_at(index, wait->peer_name) &&
                    index_has_text_at(index, wait->owner_method);
    }
    for (uint32_t i = 0; i < index->counts[SECTION_PROCESSES]; i++)
        is_valid &= index_has_text_at(index, index->processes[i].name);
    return is_valid;
}
