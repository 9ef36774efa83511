#include "parser/query/spans.h"

void span_walk_init(struct span_walk *walk, const struct selection *selection,
                    const struct index_thread *thread)
{
    walk->selection = selection;
    walk->thread = thread;
    walk->next_block = index_find_block(selection->index, thread, selection->query->from_ns);
    walk->cursor = (struct block_cursor){0};
    walk->carried_cpu_ns = 0;
    walk->has_ended = walk->includes_instants = false;
    walk->error.kind = ERROR_NONE;
}

// Moves the cursor on by a point. After the thread's last record, it makes up one more for the time
// that follows. False at the end or on failure.
static bool take_step(struct span_walk *walk, struct timeline_point *before_out)
{
    const struct index *index = walk->selection->index;
    const struct index_thread *thread = walk->thread;
    struct block_cursor *cursor = &walk->cursor;
    if (!block_cursor_has_step(cursor) && walk->next_block < thread->blocks.count &&
        !block_cursor_open(cursor, index, thread, walk->next_block++, walk->exceptions,
                           &walk->error))
        return false;
    *before_out = cursor->point;
    if (block_cursor_has_step(cursor))
        return block_cursor_step(cursor, &walk->error);
    if (walk->next_block++ > thread->blocks.count ||
        !selection_counted_tail_ns(walk->selection, thread))
        return false;
    *before_out = cursor->point = index_block_start(index, thread, thread->blocks.count);
    cursor->point.wall_ns = thread_close_ns(index, thread);
    return true;
}

bool span_walk_next(struct span_walk *walk, struct stack_span *span_out)
{
    const uint64_t from_ns = walk->selection->query->from_ns;
    const uint64_t to_ns = walk->selection->query->to_ns;
    const struct timeline_point *after = &walk->cursor.point;
    for (struct timeline_point before; !walk->has_ended && take_step(walk, &before);) {
        if (before.wall_ns >= to_ns)
            break;
        uint64_t start_ns = max_u64(before.wall_ns, from_ns);
        uint64_t end_ns = min_u64(after->wall_ns, to_ns);
        bool is_wanted_instant = walk->includes_instants && before.wall_ns == after->wall_ns &&
                                 before.wall_ns >= from_ns;
        if (start_ns >= end_ns && !is_wanted_instant) {
            walk->carried_cpu_ns += before.wall_ns >= from_ns ? after->cpu_ns - before.cpu_ns : 0;
            continue;
        }
        uint64_t cpu_ns = after->cpu_ns - before.cpu_ns;
        if (UNLIKELY(start_ns != before.wall_ns || end_ns != after->wall_ns))
            cpu_ns = interpolate_cpu_ns(&before, after, end_ns) -
                     interpolate_cpu_ns(&before, after, start_ns);
        *span_out =
            (struct stack_span){before.node, start_ns, end_ns, walk->carried_cpu_ns + cpu_ns};
        walk->carried_cpu_ns = 0;
        return true;
    }
    walk->has_ended = true;
    return false;
}

struct times span_walk_skip(struct span_walk *walk, uint64_t time_ns)
{
    const struct timeline_point *last = &walk->cursor.point;
    const struct timeline_point first = *last;
    time_ns = min_u64(time_ns, saturating_sub(walk->selection->query->to_ns, 1));
    if (!block_cursor_skip(&walk->cursor, time_ns, &walk->carried_cpu_ns, &walk->error))
        walk->has_ended = true;
    return (struct times){last->wall_ns - first.wall_ns,
                          last->cpu_ns - first.cpu_ns - walk->carried_cpu_ns};
}

bool span_walk_succeeded(const struct span_walk *walk, struct error *err)
{
    if (walk->error.kind != ERROR_NONE)
        *err = walk->error;
    return walk->error.kind == ERROR_NONE;
}
