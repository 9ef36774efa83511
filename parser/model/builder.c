#include "parser/model/builder.h"

bool builder_init(struct builder *builder, struct recording *recording, struct block_sink sink,
                  struct error *err)
{
    *builder = (struct builder){.recording = recording, .sink = sink};
    return id_map_init(&builder->thread_numbers, err);
}

void builder_deinit(struct builder *builder)
{
    for (size_t i = 0; i < builder->threads.count; i++) {
        call_tree_deinit(&builder->threads.items[i].tree);
        free(builder->threads.items[i].steps.items);
    }
    free(builder->threads.items);
    id_map_deinit(&builder->thread_numbers);
}

static bool add_thread(struct builder *builder, const struct event *first, struct error *err)
{
    struct thread_state state = {
        .id = first->thread_id, .last_closed = NONE, .first_wall = first->wall};
    if (!check_count(builder->threads.count + 1, builder->recording->limits.max_threads, "threads",
                     err) ||
        !array_push(&builder->threads, err, state))
        return false;
    struct thread_state *thread = &builder->threads.items[builder->threads.count - 1];
    return call_tree_init(&thread->tree, err) &&
           array_push(&thread->steps, err, (struct step){.wall = first->wall, .cpu = first->cpu});
}

static struct thread_state *thread_of(struct builder *builder, const struct event *event,
                                      struct error *err)
{
    uint32_t count = (uint32_t)builder->threads.count;
    const uint32_t *number = id_map_at(&builder->thread_numbers, event->thread_id, count, err);
    if (!number || (*number == count && !add_thread(builder, event, err)))
        return NULL;
    return &builder->threads.items[*number];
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
    struct step *step = &thread->steps.items[thread->steps.count - 1];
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

// Gives the time up to the event to the call on top. Time never runs backwards.
static inline void advance(struct builder *builder, struct step *now, struct call_node *top,
                           const struct event *event)
{
    uint64_t wall = event->wall;
    uint64_t cpu = event->cpu;
    if (UNLIKELY(wall < now->wall || cpu < now->cpu)) {
        builder->recording->warnings[WARNING_TIME_STEPPED_BACK]++;
        wall = max_u64(wall, now->wall);
        cpu = max_u64(cpu, now->cpu);
    }
    top->self_wall += wall - now->wall;
    top->self_cpu += cpu - now->cpu;
    now->wall = wall;
    now->cpu = cpu;
}

// Takes events while they are this thread's, up to `end`, for all of which it has room in `steps`.
// Returns the first one not taken, or NULL on failure. Nearly all the time of reading goes here.
static const struct event *take_run(struct builder *builder, struct thread_state *thread,
                                    const struct event *event, const struct event *end,
                                    struct error *err)
{
    struct call_node *nodes = thread->tree.nodes.items;
    struct step *next_step = thread->steps.items + thread->steps.count;
    struct step now = next_step[-1];
    uint32_t closed = thread->last_closed;
    for (uint32_t id = thread->id;
         event < end && event->thread_id == id && event->action != ACTION_UNUSED;) {
        struct call_node *top = &nodes[now.node];
        uint64_t method_id = event->method_id;
        advance(builder, &now, top, event);
        if (event->action == ACTION_ENTER) {
            uint32_t callee =
                *(closed == NONE ? &top->guess_after_enter : &nodes[closed].guess_after_exit);
            if (UNLIKELY(nodes[callee].method_id != method_id ||
                         nodes[callee].parent != now.node)) {
                callee = find_callee(builder, thread, now, method_id, err);
                if (callee == NONE)
                    return NULL;
                nodes = thread->tree.nodes.items;
                *(closed == NONE ? &nodes[now.node].guess_after_enter
                                 : &nodes[closed].guess_after_exit) = callee;
            }
            nodes[callee].calls++;
            closed = NONE;
            now.node = callee;
            now.level++;
        } else if (LIKELY(event->action == ACTION_EXIT && top->parent != NONE &&
                          (top->method_id == method_id || method_id == UNNAMED_METHOD))) {
            closed = now.node;
            now.node = top->parent;
            now.level--;
        } else {
            *next_step++ = now;
            thread->steps.count = (size_t)(next_step - thread->steps.items);
            thread->last_closed = closed;
            return take_odd_exit(builder, thread, event, err) ? event + 1 : NULL;
        }
        *next_step++ = now;
        event++;
    }
    thread->steps.count = (size_t)(next_step - thread->steps.items);
    thread->last_closed = closed;
    return event;
}

static void note_block(struct builder *builder, struct thread_state *thread)
{
    const struct step *steps = thread->steps.items;
    size_t count = thread->steps.count - 1;
    if (thread->record_count)
        mode_signs_add(&builder->signs, steps, count, thread->block_follows_enter);
    else
        mode_signs_add(&builder->signs, steps + 1, count - 1, steps[1].level > 0);
    thread->block_follows_enter = steps[count].level > steps[count - 1].level;
    thread->record_count += count;

    for (size_t i = 1; i <= count && steps[i].wall == thread->first_wall; i++)
        thread->first_stack = steps[i].node;
    uint64_t gap_count = 0;
    for (size_t i = 1; i <= count; i++)
        gap_count += steps[i].wall != steps[i - 1].wall;
    thread->gap_count += gap_count;
}

static bool end_block(struct builder *builder, struct thread_state *thread, struct error *err)
{
    struct step now = thread_now(thread);
    if (max_u64(now.wall, now.cpu) > MAX_TIME_NS / builder->recording->tick_ns)
        return error_set(err, ERROR_DAMAGED, "impossible_time",
                         "The file is damaged: thread %u has a time more than two years after the "
                         "start. Pull the file again with 'adb pull'.",
                         thread->id);
    note_block(builder, thread);
    uint32_t number = (uint32_t)(thread - builder->threads.items);
    if (!builder->sink.take(builder->sink.context, number, thread, err))
        return false;
    thread->steps.items[0] = now;
    thread->steps.count = 1;
    return true;
}

// Makes room for at least one step and returns for how many, or 0 on failure. The array grows as
// it fills, since most threads have few records.
static size_t room_for_steps(struct thread_state *thread, struct error *err)
{
    size_t count = thread->steps.count;
    if (count == thread->steps.capacity) {
        size_t wanted = min_u64(4 * count, BLOCK_STEPS + 1);
        thread->steps.capacity = 0; // So that it grows to exactly this.
        if (!array_grow(&thread->steps.items, &thread->steps.capacity, wanted, sizeof(struct step),
                        err))
            return 0;
    }
    return thread->steps.capacity - count;
}

static bool take_events(void *context, const struct event *events, size_t count, struct error *err)
{
    struct builder *builder = context;
    for (const struct event *event = events, *end = events + count; event < end;) {
        if (event->action == ACTION_UNUSED) {
            builder->recording->warnings[WARNING_UNUSED_ACTION]++;
            event++;
            continue;
        }
        struct thread_state *thread = thread_of(builder, event, err);
        size_t room = thread ? room_for_steps(thread, err) : 0;
        if (!room)
            return false;
        event = take_run(builder, thread, event, event + min_u64(room, (size_t)(end - event)), err);
        if (!event || (thread->steps.count > BLOCK_STEPS && !end_block(builder, thread, err)))
            return false;
    }
    return true;
}

struct event_sink builder_sink(struct builder *builder)
{
    return (struct event_sink){take_events, builder};
}

bool builder_finish(struct builder *builder, struct error *err)
{
    for (size_t i = 0; i < builder->threads.count; i++)
        if (builder->threads.items[i].steps.count > 1 &&
            !end_block(builder, &builder->threads.items[i], err))
            return false;
    return true;
}
