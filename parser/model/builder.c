#include "parser/model/builder.h"

void builder_deinit(struct builder *builder)
{
    for (size_t i = 0; i < builder->threads.count; i++)
        call_tree_deinit(&builder->threads.items[i].tree);
    free(builder->threads.items);
}

static struct thread_state *find_thread(struct builder *builder, uint32_t number,
                                        const struct event *first, struct error *err)
{
    while (builder->threads.count <= number)
        if (!array_push(&builder->threads, err, (struct thread_state){0}))
            return NULL;
    struct thread_state *thread = &builder->threads.items[number];
    if (thread->record_count)
        return thread;
    *thread = (struct thread_state){.id = first->thread_id,
                                    .now = {.wall = first->wall, .cpu = first->cpu},
                                    .last_closed = NONE,
                                    .first_wall = first->wall};
    return call_tree_init(&thread->tree, err) ? thread : NULL;
}

static bool count_new_path(struct builder *builder, const struct thread_state *thread,
                           struct error *err)
{
    const struct trace_limits *limits = &builder->recording->limits;
    uint64_t depth = (uint64_t)((int64_t)thread->top_level - thread->root_level);
    return check_count(++builder->path_count, min_u64(limits->max_call_paths, INT32_MAX),
                       "distinct call paths", err) &&
           check_count(depth, limits->max_depth, "frames on one stack", err);
}

// The node for a call from `from`, which is added if it is new; NONE on failure.
static uint32_t find_callee(struct builder *builder, struct thread_state *thread, struct step from,
                            uint64_t method_id, struct error *err)
{
    uint32_t node = call_tree_find(&thread->tree, from.node, method_id);
    if (node != NONE)
        return node;
    if (from.level >= thread->top_level)
        thread->top_level = from.level + 1;
    if (!count_new_path(builder, thread, err) ||
        !call_tree_add_child(&thread->tree, from.node, method_id, err))
        return NONE;
    return (uint32_t)thread->tree.nodes.count - 1;
}

// An exit on an empty stack ends a call that began before the recording. It becomes the caller of
// all that the thread has done so far.
static bool exit_empty_stack(struct builder *builder, struct thread_state *thread,
                             struct step *step, uint64_t method_id, struct error *err)
{
    builder->signs.exits_on_empty_stack++;
    builder->recording->warnings[WARNING_MISSING_ENTER]++;
    thread->root_level = --step->level;
    if (!count_new_path(builder, thread, err) ||
        !call_tree_add_root(&thread->tree, step->node, method_id, err))
        return false;
    thread->last_closed = step->node;
    step->node = (uint32_t)thread->tree.nodes.count - 1;
    return true;
}

// Any exit but the plain end of the call on top. It closes the innermost open call of its method
// and all above that, or nothing if there is none.
static bool take_odd_exit(struct builder *builder, struct thread_state *thread,
                          const struct event *event, struct error *err)
{
    struct step *step = &thread->now;
    const struct call_node *nodes = thread->tree.nodes.items;
    builder->signs.unwinds += event->action == ACTION_UNWIND;
    if (nodes[step->node].parent == NONE)
        return exit_empty_stack(builder, thread, step, event->method_id, err);

    uint64_t method_id =
        event->method_id == UNNAMED_METHOD ? nodes[step->node].method_id : event->method_id;
    bool is_open = nodes[step->node].method_id == method_id;
    if (!is_open && !call_tree_is_open(&thread->tree, step->node, method_id, &is_open, err))
        return false;
    builder->recording->warnings[WARNING_STRAY_EXIT] += !is_open;
    while (is_open) {
        is_open = nodes[step->node].method_id != method_id;
        builder->recording->warnings[WARNING_MISSING_EXIT] += is_open;
        thread->last_closed = step->node;
        step->node = nodes[step->node].parent;
        step->level--;
    }
    return true;
}

// Fills in the time of each step. Time never runs backwards.
static bool take_times(struct builder *builder, struct thread_state *thread,
                       const struct event *events, size_t count, struct step *steps,
                       struct error *err)
{
    uint64_t wall = steps[0].wall;
    uint64_t cpu = steps[0].cpu;
    uint64_t gap_count = 0;
    for (size_t i = 0; i < count; i++) {
        gap_count += events[i].wall > wall;
        if (UNLIKELY(events[i].wall < wall || events[i].cpu < cpu))
            builder->recording->warnings[WARNING_TIME_STEPPED_BACK]++;
        steps[i + 1].wall = wall = max_u64(wall, events[i].wall);
        steps[i + 1].cpu = cpu = max_u64(cpu, events[i].cpu);
    }
    thread->gap_count += gap_count;
    return max_u64(wall, cpu) <= MAX_TIME_NS / builder->recording->tick_ns ||
           error_set(err, ERROR_DAMAGED, "impossible_time",
                     "The file is damaged: thread %u has a time more than two years after the "
                     "start. Pull the file again with 'adb pull'.",
                     thread->id);
}

static inline uint32_t *guess_of(struct call_node *nodes, uint32_t top, uint32_t closed)
{
    return closed == NONE ? &nodes[top].guess_after_enter : &nodes[closed].guess_after_exit;
}

// Fills in the stack of each step, and gives the time before it to the call that was on top. Most
// of the time of reading a trace goes here.
static bool take_calls(struct builder *builder, struct thread_state *thread,
                       const struct event *events, size_t count, struct step *steps,
                       struct error *err)
{
    struct call_node *nodes = thread->tree.nodes.items;
    uint32_t node = steps[0].node;
    int32_t level = steps[0].level;
    uint32_t closed = thread->last_closed;
    for (const struct event *event = events; event < events + count; event++, steps++) {
        struct call_node *top = &nodes[node];
        uint64_t method_id = event->method_id;
        top->self_wall += steps[1].wall - steps[0].wall;
        top->self_cpu += steps[1].cpu - steps[0].cpu;
        if (event->action == ACTION_ENTER) {
            uint32_t callee = *guess_of(nodes, node, closed);
            if (UNLIKELY(nodes[callee].method_id != method_id || nodes[callee].parent != node)) {
                callee = find_callee(builder, thread, steps[0], method_id, err);
                if (callee == NONE)
                    return false;
                nodes = thread->tree.nodes.items;
                *guess_of(nodes, node, closed) = callee;
            }
            nodes[callee].calls++;
            closed = NONE;
            node = callee;
            level++;
        } else if (LIKELY(event->action == ACTION_EXIT && top->parent != NONE &&
                          (top->method_id == method_id || method_id == UNNAMED_METHOD))) {
            closed = node;
            node = top->parent;
            level--;
        } else {
            thread->now = steps[0];
            thread->last_closed = closed;
            if (!take_odd_exit(builder, thread, event, err))
                return false;
            nodes = thread->tree.nodes.items;
            closed = thread->last_closed;
            node = thread->now.node;
            level = thread->now.level;
        }
        steps[1].node = node;
        steps[1].level = level;
    }
    thread->now = *steps;
    thread->last_closed = closed;
    return true;
}

static void note_block(struct builder *builder, struct thread_state *thread,
                       const struct step *steps, size_t count)
{
    if (thread->record_count)
        mode_signs_add(&builder->signs, steps, count, thread->was_enter);
    else
        mode_signs_add(&builder->signs, steps + 1, count - 1, steps[1].level > 0);
    thread->was_enter = steps[count].level > steps[count - 1].level;
    thread->record_count += count;
    for (size_t i = 1; i <= count && steps[i].wall == thread->first_wall; i++)
        thread->first_stack = steps[i].node;
}

static bool take_block(void *context, uint32_t thread_number, const struct event *events,
                       size_t count, struct error *err)
{
    struct builder *builder = context;
    struct thread_state *thread = find_thread(builder, thread_number, events, err);
    if (!thread)
        return false;
    struct step steps[1 + BLOCK_STEPS];
    steps[0] = thread->now;
    if (!take_times(builder, thread, events, count, steps, err) ||
        !take_calls(builder, thread, events, count, steps, err))
        return false;
    note_block(builder, thread, steps, count);
    struct step_block block = {thread_number, &thread->tree, steps, count};
    return builder->sink.take(builder->sink.context, &block, err);
}

struct queue_sink builder_sink(struct builder *builder)
{
    return (struct queue_sink){take_block, builder};
}
