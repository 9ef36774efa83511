#include "parser/query/spans.h"

void span_walk_init(struct span_walk *walk, const struct selection *selection,
                    const struct index_thread *thread)
{
    walk->selection = selection;
    walk->thread = thread;
    walk->next_block = index_find_block(selection->index, thread, selection->query->from_ns);
    walk->next_point = walk->block.count = 0;
    walk->has_ended = walk->includes_instants = false;
    walk->error.kind = ERROR_NONE;
}

// After the last real block, this makes up one more for the time after the thread's last record.
static bool load_next_block(struct span_walk *walk)
{
    const struct index *index = walk->selection->index;
    const struct index_thread *thread = walk->thread;
    walk->next_point = 0;
    if (walk->next_block < thread->blocks.count)
        return index_decode_block(index, thread, walk->next_block++, &walk->block, &walk->error);
    if (walk->next_block++ > thread->blocks.count ||
        !selection_counted_tail_ns(walk->selection, thread))
        return false;
    walk->block.count = 1;
    walk->block.points[0] = walk->block.points[1] =
        index_block_start(index, thread, thread->blocks.count);
    walk->block.points[1].wall_ns = thread_close_ns(index, thread);
    return true;
}

bool span_walk_next(struct span_walk *walk, struct stack_span *span_out)
{
    const uint64_t from_ns = walk->selection->query->from_ns;
    const uint64_t to_ns = walk->selection->query->to_ns;
    uint64_t carried_cpu_ns = 0;
    while (!walk->has_ended && (walk->next_point < walk->block.count || load_next_block(walk))) {
        const struct timeline_point *before = &walk->block.points[walk->next_point++];
        const struct timeline_point *after = before + 1;
        if (before->wall_ns >= to_ns)
            break;
        uint64_t start_ns = max_u64(before->wall_ns, from_ns);
        uint64_t end_ns = min_u64(after->wall_ns, to_ns);
        bool is_wanted_instant = walk->includes_instants && before->wall_ns == after->wall_ns &&
                                 before->wall_ns >= from_ns;
        if (start_ns >= end_ns && !is_wanted_instant) {
            carried_cpu_ns += before->wall_ns >= from_ns ? after->cpu_ns - before->cpu_ns : 0;
            continue;
        }
        uint64_t cpu_ns = after->cpu_ns - before->cpu_ns;
        if (UNLIKELY(start_ns != before->wall_ns || end_ns != after->wall_ns))
            cpu_ns = interpolate_cpu_ns(before, after, end_ns) -
                     interpolate_cpu_ns(before, after, start_ns);
        *span_out = (struct stack_span){before->node, start_ns, end_ns, carried_cpu_ns + cpu_ns};
        return true;
    }
    walk->has_ended = true;
    return false;
}

struct times span_walk_skip(struct span_walk *walk, uint64_t time_ns)
{
    const struct timeline_point *first = &walk->block.points[walk->next_point];
    const struct timeline_point *last = first;
    time_ns = min_u64(time_ns, saturating_sub(walk->selection->query->to_ns, 1));
    while (last < walk->block.points + walk->block.count && last[1].wall_ns <= time_ns)
        last++;
    // CPU time that took no wall time belongs with the span after it.
    while (last > first && last[-1].wall_ns == last->wall_ns)
        last--;
    walk->next_point += (size_t)(last - first);
    return (struct times){last->wall_ns - first->wall_ns, last->cpu_ns - first->cpu_ns};
}

bool span_walk_succeeded(const struct span_walk *walk, struct error *err)
{
    if (walk->error.kind != ERROR_NONE)
        *err = walk->error;
    return walk->error.kind == ERROR_NONE;
}
