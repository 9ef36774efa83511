#include "parser/query/states.h"

#include "parser/query/spans.h"

enum { MAX_BAND_COLUMNS = 4096 };

// The intervals that will make the band's next part.
struct pending_part {
    size_t count;
    uint64_t start_ns;
    uint64_t end_ns;
    uint64_t ns[STATE_COUNT];
};

static bool flush(state_band *band, struct pending_part *pending, struct error *err)
{
    if (!pending->count)
        return true;
    struct band_part part = {pending->start_ns, pending->end_ns, STATE_RUNNING, pending->count > 1};
    for (int state = STATE_RUNNING; state < STATE_COUNT; state++)
        if (pending->ns[state] > pending->ns[part.state])
            part.state = (enum sched_state)state;
    *pending = (struct pending_part){0};
    return array_push(band, err, part);
}

bool state_band_fill(state_band *band, const struct index *index, uint32_t thread_id,
                     struct timeline_view view, struct error *err)
{
    uint64_t min_ns =
        max_u64(view.min_ns, saturating_sub(view.to_ns, view.from_ns) / MAX_BAND_COLUMNS);
    struct state_walk walk = state_walk_start(index, thread_id, view.from_ns, END_OF_TIME);
    walk.from_ns = 0; // So that the first interval keeps its start.
    struct pending_part pending = {0};
    for (struct state_interval next; state_walk_next(&walk, &next) && next.start_ns < view.to_ns;) {
        bool is_full = pending.end_ns - pending.start_ns >= min_ns;
        if ((is_full || next.end_ns - pending.end_ns >= min_ns) && !flush(band, &pending, err))
            return false;
        if (!pending.count++)
            pending.start_ns = next.start_ns;
        pending.end_ns = next.end_ns;
        pending.ns[next.state] += next.end_ns - next.start_ns;
    }
    return flush(band, &pending, err);
}

static void add_states(struct state_times *sum, const struct index *index, uint32_t thread_id,
                       uint64_t from_ns, uint64_t to_ns)
{
    struct state_times times = index_state_times(index, thread_id, from_ns, to_ns);
    for (int state = 0; state < STATE_COUNT; state++)
        sum->ns[state] += times.ns[state];
    sum->io_wait_ns += times.io_wait_ns;
}

// For each node, whether it is in or below the query's method or path. The caller frees it.
static bool *find_nodes_inside(const struct tree *shape, const struct query *query,
                               struct error *err)
{
    CLEANUP(free_pointer) uint64_t *keys = tree_keys(shape, err);
    bool *is_inside = keys ? allocate(shape->count, sizeof *is_inside, err) : NULL;
    for (uint32_t i = 0; is_inside && i < shape->count; i++) {
        const struct tree_node *node = &shape->nodes[i];
        if (node->parent == NO_INDEX)
            continue;
        is_inside[i] =
            is_inside[node->parent] ||
            (query->method ? frame_is_named(query->method, &shape->frames->items[node->frame])
                           : keys[i] == query->selected_key);
    }
    return is_inside;
}

static bool add_states_inside(struct state_times *sum, const struct selection *selection,
                              size_t position, struct error *err)
{
    const struct index_thread *thread = selection_thread(selection, position);
    CLEANUP(tree_deinit) struct tree shape = {0};
    if (!tree_init_shape(&shape, selection, position, false, err))
        return false;
    CLEANUP(free_pointer) bool *is_inside = find_nodes_inside(&shape, selection->query, err);
    if (!is_inside)
        return false;
    struct span_walk walk;
    span_walk_init(&walk, selection, thread);
    for (struct stack_span span; span_walk_next(&walk, &span);) {
        uint32_t node = shape.node_of[span.node];
        if (node != NO_INDEX && is_inside[node])
            add_states(sum, selection->index, thread->id, span.start_ns, span.end_ns);
    }
    return span_walk_succeeded(&walk, err);
}

bool selection_state_times(const struct selection *selection, struct state_times *times_out,
                           struct error *err)
{
    const struct query *query = selection->query;
    struct state_times sum = {0};
    for (size_t i = 0; i < selection->threads.count; i++) {
        if (!query->method && !query->selected_key)
            add_states(&sum, selection->index, selection_thread(selection, i)->id, query->from_ns,
                       query->to_ns);
        else if (!add_states_inside(&sum, selection, i, err))
            return false;
    }
    *times_out = sum;
    return true;
}
