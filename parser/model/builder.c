#include "parser/model/builder.h"

void builder_init(struct builder *builder, struct recording *recording, struct block_sink sink)
{
    *builder = (struct builder){recording, sink, .mutex = PTHREAD_MUTEX_INITIALIZER};
}

void builder_deinit(struct builder *builder)
{
    for (size_t i = 0; i < builder->threads.count; i++) {
        if (builder->threads.items[i])
            call_tree_deinit(&builder->threads.items[i]->tree);
        free(builder->threads.items[i]);
    }
    free(builder->threads.items);
    pthread_mutex_destroy(&builder->mutex);
}

struct thread_state *builder_find_thread(struct builder *builder, const struct record_block *block,
                                         struct error *err)
{
    while (builder->threads.count <= block->thread_number)
        // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers.
        if (!array_push(&builder->threads, err, NULL))
            return NULL;
    struct thread_state *thread = builder->threads.items[block->thread_number];
    if (thread || !(thread = allocate(1, sizeof *thread, err)))
        return thread;
    builder->threads.items[block->thread_number] = thread;
    *thread = (struct thread_state){
        .id = block->thread_id, .last_closed = NO_INDEX, .first_wall = block->start.wall};
    return call_tree_init(&thread->tree, err) ? thread : NULL;
}

// The node for a call from `from`, which is added if it is new; NO_INDEX on failure.
static uint32_t find_callee(struct thread_state *thread, struct stack_step from, uint64_t method_id,
                            struct error *err)
{
    uint32_t node = call_tree_find(&thread->tree, from.node, method_id);
    if (node != NO_INDEX)
        return node;
    if (from.level >= thread->top_level)
        thread->top_level = from.level + 1;
    if (!call_tree_add_child(&thread->tree, from.node, method_id, err))
        return NO_INDEX;
    return (uint32_t)thread->tree.nodes.count - 1;
}

// An exit on an empty stack ends a call that began before the recording. It becomes the caller of
// all that the thread has done so far.
static bool exit_empty_stack(struct thread_state *thread, struct stack_step *step,
                             uint64_t method_id, struct error *err)
{
    thread->root_level = --step->level;
    if (!call_tree_add_root(&thread->tree, step->node, method_id, err))
        return false;
    thread->last_closed = step->node;
    step->node = (uint32_t)thread->tree.nodes.count - 1;
    return true;
}

// An exit closes the innermost open call of its method and all calls above that, or nothing if the
// method is not on the stack.
static bool take_exit(struct thread_state *thread, struct record record, struct error *err)
{
    struct stack_step *step = &thread->now;
    const struct call_node *nodes = thread->tree.nodes.items;
    if (record.method_id == CLOCK_READING)
        return true;
    thread->unwinds += record_action(record) == ACTION_UNWIND;
    if (nodes[step->node].parent == NO_INDEX)
        return exit_empty_stack(thread, step, record.method_id, err);

    uint64_t method_id =
        record.method_id == UNNAMED_METHOD ? nodes[step->node].method_id : record.method_id;
    bool is_open = nodes[step->node].method_id == method_id;
    if (!is_open && !call_tree_is_open(&thread->tree, step->node, method_id, &is_open, err))
        return false;
    thread->stray_exits += !is_open;
    while (is_open) {
        is_open = nodes[step->node].method_id != method_id;
        thread->missing_exits += is_open;
        thread->last_closed = step->node;
        step->node = nodes[step->node].parent;
        step->level--;
    }
    return true;
}

static inline uint32_t *guess_of(struct call_node *nodes, uint32_t top, uint32_t closed)
{
    return closed == NO_INDEX ? &nodes[top].guess_after_enter : &nodes[closed].guess_after_exit;
}

// Handles any record. `thread->now` is the state before it, and becomes the state after it.
static bool take_record_slowly(struct thread_state *thread, struct record record, struct ticks gaps,
                               struct error *err)
{
    struct stack_step *now = &thread->now;
    struct call_node *top = &thread->tree.nodes.items[now->node];
    top->self_wall += gaps.wall;
    top->self_cpu += gaps.cpu;
    thread->gap_count += gaps.wall != 0;
    if (record_action(record) != ACTION_ENTER)
        return take_exit(thread, record, err);
    uint32_t callee = find_callee(thread, *now, record.method_id, err);
    if (callee == NO_INDEX)
        return false;
    struct call_node *nodes = thread->tree.nodes.items;
    *guess_of(nodes, now->node, thread->last_closed) = callee;
    nodes[callee].calls++;
    thread->last_closed = NO_INDEX;
    now->node = callee;
    now->level++;
    return true;
}

// Does the same for as many records as are calls that the tree predicts, or normal returns. It
// writes a step for each after the step before them, and returns how many it took. Most of the time
// of reading goes here.
// Inlined, it would run short of registers.
static __attribute__((noinline)) size_t take_usual_records(struct thread_state *thread,
                                                           const struct record *records,
                                                           size_t count,
                                                           struct stack_step *steps_out)
{
    struct call_node *nodes = thread->tree.nodes.items;
    struct stack_step now = thread->now;
    struct call_node *top = &nodes[now.node];
    const uint32_t *guess = guess_of(nodes, now.node, thread->last_closed);
    uint64_t gap_count = 0;
    const struct record *record = records;
    for (; record < records + count; record++) {
        struct ticks gaps = record_short_gaps(*record);
        struct call_node *next;
        if (record_action(*record) == ACTION_ENTER) {
            next = &nodes[*guess];
            if (UNLIKELY(next->method_id != record->method_id || next->parent != now.node))
                break;
            next->calls++;
            now.node = *guess;
            now.level++;
            guess = &next->guess_after_enter;
        } else {
            if (UNLIKELY(
                    record_action(*record) != ACTION_EXIT || top->parent == NO_INDEX ||
                    (top->method_id != record->method_id && record->method_id != UNNAMED_METHOD)))
                break;
            next = &nodes[top->parent];
            now.node = top->parent;
            now.level--;
            guess = &top->guess_after_exit;
        }
        top->self_wall += gaps.wall;
        top->self_cpu += gaps.cpu;
        top = next;
        gap_count += gaps.wall != 0;
        *steps_out++ = now;
    }
    if (record > records) {
        bool has_entered = record_action(record[-1]) == ACTION_ENTER;
        thread->last_closed = has_entered ? NO_INDEX : steps_out[-2].node;
        thread->now = now;
        thread->gap_count += gap_count;
    }
    return (size_t)(record - records);
}

// Writes a step for each event of the block, and returns how many; 0 on failure.
static size_t take_records(struct thread_state *thread, const struct record_block *block,
                           struct stack_step *steps_out, struct error *err)
{
    const struct record *next = block->records;
    const struct record *end = next + block->count;
    size_t count = 0;
    while (true) {
        size_t taken = take_usual_records(thread, next, (size_t)(end - next), steps_out + count);
        next += taken;
        count += taken;
        if (next == end)
            return count;
        struct ticks gaps = record_take_gaps(&next);
        if (!take_record_slowly(thread, *next++, gaps, err))
            return 0;
        steps_out[count].node = thread->now.node;
        steps_out[count++].level = thread->now.level;
    }
}

static void add_mode_signs(struct builder *builder, const struct thread_state *thread,
                           const struct step_block *block)
{
    const struct record *records = block->records->records;
    pthread_mutex_lock(&builder->mutex);
    if (thread->record_count)
        mode_signs_add(&builder->signs, records, block->steps, block->count, thread->was_enter);
    else
        mode_signs_add(&builder->signs, records + 1, block->steps + 1, block->count - 1,
                       block->steps[1].level > 0);
    pthread_mutex_unlock(&builder->mutex);
}

static void count_block(struct thread_state *thread, const struct step_block *block)
{
    const struct stack_step *steps = block->steps;
    thread->was_enter = steps[block->count].level > steps[block->count - 1].level;
    thread->record_count += block->count;
    if (block->records->start.wall != thread->first_wall)
        return;
    const struct record *record = block->records->records;
    for (size_t i = 1; i <= block->count && !record_take_gaps(&record).wall; i++, record++)
        thread->first_stack = steps[i].node;
}

static bool check_time(const struct builder *builder, const struct thread_state *thread,
                       struct error *err)
{
    const uint64_t max_ticks = MAX_TIME_NS / builder->recording->tick_ns;
    return max_u64(thread->end.wall, thread->end.cpu) <= max_ticks ||
           error_impossible_time(err, thread->id);
}

static bool count_new_paths(struct builder *builder, const struct thread_state *thread,
                            size_t count, struct error *err)
{
    if (!count)
        return true;
    const struct trace_limits *limits = &builder->recording->limits;
    uint64_t path_count = atomic_fetch_add(&builder->path_count, count) + count;
    uint64_t depth = (uint64_t)((int64_t)thread->top_level - thread->root_level);
    // A block may pass the limits before they are checked, which a level must have room for.
    return limit_check_count(path_count, min_u64(limits->max_call_paths, INT32_MAX - BLOCK_STEPS),
                             "distinct call paths", err) &&
           limit_check_count(depth, limits->max_depth, "frames on one stack", err);
}

bool builder_take_block(struct builder *builder, struct thread_state *thread,
                        const struct record_block *block, struct error *err)
{
    struct stack_step steps[1 + BLOCK_STEPS];
    steps[0] = thread->now;
    thread->end = block->end;
    size_t paths_before = thread->tree.nodes.count;
    size_t count = take_records(thread, block, steps + 1, err);
    if (!count || !count_new_paths(builder, thread, thread->tree.nodes.count - paths_before, err) ||
        !check_time(builder, thread, err))
        return false;
    struct step_block built = {block, &thread->tree, steps, count};
    if (mode_examines_block(block->blocks_before, block->records_before))
        add_mode_signs(builder, thread, &built);
    count_block(thread, &built);
    return builder->sink.take(builder->sink.context, &built, err);
}

bool builder_finish(struct builder *builder, struct error *err)
{
    struct recording *recording = builder->recording;
    if (recording->late_tick_ns)
        recording->tick_ns = recording->late_tick_ns;
    for (size_t i = 0; i < builder->threads.count; i++) {
        const struct thread_state *thread = builder->threads.items[i];
        builder->signs.unwinds += thread->unwinds;
        builder->signs.exits_on_empty_stack += (uint64_t)-thread->root_level;
        recording->warnings[WARNING_MISSING_ENTER] += (uint64_t)-thread->root_level;
        recording->warnings[WARNING_STRAY_EXIT] += thread->stray_exits;
        recording->warnings[WARNING_MISSING_EXIT] += thread->missing_exits;
        if (!check_time(builder, thread, err))
            return false;
    }
    return true;
}
