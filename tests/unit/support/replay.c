#include "tests/unit/support/replay.h"

#include "parser/base/numbers.h"

struct thread_replay {
    struct replay *replay;
    uint32_t thread_id;
    ARRAY(size_t) stack;     // Of calls.
    size_t floor;            // Frames below it began before the recording.
    ARRAY(uint32_t) earlier; // The methods of exits on an empty stack, in order.
    uint64_t now_ns, now_cpu_ns;
};

static struct replayed_call *call_at(const struct thread_replay *thread, size_t depth)
{
    return &thread->replay->calls.items[thread->stack.items[depth]];
}

static uint32_t top_path(const struct thread_replay *thread)
{
    return thread->stack.count ? call_at(thread, thread->stack.count - 1)->path : 0;
}

static void advance(struct thread_replay *thread, uint64_t wall_ns, uint64_t cpu_ns)
{
    struct replayed_span span = {thread->thread_id, top_path(thread), thread->now_ns, wall_ns,
                                 cpu_ns - thread->now_cpu_ns};
    must(span.start_ns == span.end_ns || array_push(&thread->replay->spans, &last_error, span));
    thread->now_ns = wall_ns;
    thread->now_cpu_ns = cpu_ns;
}

static void enter(struct thread_replay *thread, uint32_t method)
{
    struct replay *replay = thread->replay;
    uint32_t parent = top_path(thread);
    if (!replay->paths.items[parent].children[method]) {
        replay->paths.items[parent].children[method] = (uint32_t)replay->paths.count;
        struct replayed_path path = {parent, method, .depth = (uint32_t)thread->stack.count};
        must(array_push(&replay->paths, &last_error, path));
    }
    struct replayed_call call = {thread->thread_id, replay->paths.items[parent].children[method],
                                 .start_ns = thread->now_ns, .start_cpu_ns = thread->now_cpu_ns};
    must(array_push(&thread->stack, &last_error, replay->calls.count));
    must(array_push(&replay->calls, &last_error, call));
}

static void close_down_to(struct thread_replay *thread, size_t depth)
{
    while (thread->stack.count > depth) {
        struct replayed_call *call = call_at(thread, --thread->stack.count);
        call->end_ns = thread->now_ns;
        call->end_cpu_ns = thread->now_cpu_ns;
    }
}

static void leave(struct thread_replay *thread, uint32_t method)
{
    if (!thread->stack.count) {
        must(array_push(&thread->earlier, &last_error, method));
    } else if (thread->stack.count == thread->floor) {
        close_down_to(thread, --thread->floor);
    } else {
        size_t depth = thread->stack.count;
        while (depth > thread->floor &&
               thread->replay->paths.items[call_at(thread, depth - 1)->path].method != method)
            depth--;
        if (depth > thread->floor)
            close_down_to(thread, depth - 1);
    }
}

// Begins with the calls in `earlier` open, and leaves there any more that it finds.
static void replay_thread(struct thread_replay *thread, const struct synth_trace *trace,
                          enum synth_clocks clocks)
{
    bool began = false;
    for (size_t i = 0; i < trace->records.count; i++) {
        const struct synth_record *record = &trace->records.items[i];
        uint64_t axis_ns = clocks == SYNTH_CPU_ONLY ? record->cpu_ns : record->wall_ns;
        if (record->thread_id != thread->thread_id)
            continue;
        if (!began) {
            thread->now_ns = axis_ns;
            thread->now_cpu_ns = record->cpu_ns;
            thread->floor = thread->earlier.count;
            while (thread->earlier.count)
                enter(thread, thread->earlier.items[--thread->earlier.count]);
        }
        began = true;
        advance(thread, axis_ns, record->cpu_ns);
        (record->action == SYNTH_ENTER ? enter : leave)(thread, (uint32_t)record->method_id / 4);
    }
    if (began && clocks != SYNTH_CPU_ONLY)
        advance(thread, trace->elapsed_ns, thread->now_cpu_ns);
    close_down_to(thread, 0);
    thread->replay->duration_ns = max_u64(thread->replay->duration_ns, thread->now_ns);
}

static void destroy_replay(void *pointer)
{
    struct replay *replay = pointer;
    free(replay->paths.items);
    free(replay->calls.items);
    free(replay->spans.items);
    free(replay);
}

static struct replay *empty_replay(void)
{
    struct replay *replay = keep(calloc(1, sizeof *replay), destroy_replay);
    must(array_push(&replay->paths, &last_error, (struct replayed_path){0}));
    return replay;
}

struct replay *replay_trace(const struct synth_trace *trace, enum synth_clocks clocks)
{
    struct replay *replay = empty_replay();
    for (size_t i = 0; i < trace->threads.count; i++) {
        // The first run only finds the calls that began before the recording.
        struct thread_replay thread = {empty_replay(),
                                       .thread_id = (uint32_t)trace->threads.items[i].id};
        replay_thread(&thread, trace, clocks);
        thread.replay = replay;
        replay_thread(&thread, trace, clocks);
        free(thread.stack.items);
        free(thread.earlier.items);
    }
    return replay;
}

static int64_t time_in(const struct replayed_span *span, struct replay_filter filter)
{
    uint64_t overlap_ns = saturating_sub(min_u64(span->end_ns, filter.to_ns),
                                         max_u64(span->start_ns, filter.from_ns));
    return (int64_t)(filter.cpu ? scale_u64(span->cpu_ns, overlap_ns, span->end_ns - span->start_ns)
                                : overlap_ns);
}

struct replayed_numbers *numbers_by_path(const struct replay *replay, struct replay_filter filter)
{
    struct replayed_numbers *numbers = keep(calloc(replay->paths.count, sizeof *numbers), free);
    for (size_t i = 0; i < replay->spans.count; i++)
        if (!filter.thread_id || replay->spans.items[i].thread_id == filter.thread_id)
            numbers[replay->spans.items[i].path].self_ns +=
                time_in(&replay->spans.items[i], filter);
    for (size_t i = 0; i < replay->calls.count; i++) {
        const struct replayed_call *call = &replay->calls.items[i];
        if (!filter.thread_id || call->thread_id == filter.thread_id)
            numbers[call->path].calls +=
                call->start_ns >= filter.from_ns && call->start_ns < filter.to_ns;
    }
    for (size_t path = replay->paths.count; --path;) {
        numbers[path].total_ns += numbers[path].self_ns;
        numbers[replay->paths.items[path].parent].total_ns += numbers[path].total_ns;
    }
    return numbers;
}

struct replayed_numbers *numbers_by_method(const struct replay *replay, struct replay_filter filter)
{
    const struct replayed_numbers *by_path = numbers_by_path(replay, filter);
    const struct replayed_path *paths = replay->paths.items;
    struct replayed_numbers *numbers = keep(calloc(REPLAY_MAX_METHODS, sizeof *numbers), free);
    for (size_t path = 1; path < replay->paths.count; path++) {
        uint32_t outer = paths[path].parent;
        while (outer && paths[outer].method != paths[path].method)
            outer = paths[outer].parent;
        numbers[paths[path].method].calls += by_path[path].calls;
        numbers[paths[path].method].self_ns += by_path[path].self_ns;
        numbers[paths[path].method].total_ns += outer ? 0 : by_path[path].total_ns;
    }
    return numbers;
}
