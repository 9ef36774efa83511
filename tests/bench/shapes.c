#include "tests/bench/shapes.h"

#include "parser/base/numbers.h"
#include "parser/base/random.h"
#include "parser/base/units.h"

#include <stdio.h>

enum { TASK_COUNT = 1500, TASK_MAX_DEPTH = 48, LOOP_DEPTH = 6, PHASE_COUNT = 1024 };

// Adds a record a few microseconds after the thread's last; one in 4,096 follows a wait.
static void emit(const struct shape *shape, struct run *run, uint32_t thread, uint32_t method,
                 enum synth_action action)
{
    uint64_t random = random_next(&run->random_state);
    uint64_t cpu_us = 1 + (random & 7) * (random >> 3 & 3);
    uint64_t wait_us = (random >> 8 & 4095) == 0 ? random >> 51 : random >> 5 & 1;
    struct synth_record *record = &run->last_records[thread];
    record->thread_id = thread + 1;
    record->method_id = (uint64_t)(method + 1) * shape->id_step;
    record->action = action;
    record->cpu_ns += cpu_us * NS_PER_US;
    record->wall_ns += (cpu_us + wait_us) * NS_PER_US;
    run->latest_ns = max_u64(run->latest_ns, record->wall_ns);
    run->record_count++;
    if (run->encoder)
        encoder_add(run->encoder, record);
}

static void emit_call(const struct shape *shape, struct run *run, uint32_t thread, uint32_t method)
{
    emit(shape, run, thread, method, SYNTH_ENTER);
    emit(shape, run, thread, method, SYNTH_EXIT);
}

static bool wants_more(const struct run *run)
{
    return run->record_count < run->wanted_records;
}

// An app's work as tasks that recur: each is a list of enters (method * 2) and exits (+ 1).
struct tasks {
    ARRAY(uint32_t) steps;
    size_t starts[TASK_COUNT + 1];
};

static void tasks_deinit(struct tasks *tasks)
{
    free(tasks->steps.items);
}

// Each method has a few callees, and small utilities are called from everywhere.
static uint32_t choose_callee(uint32_t caller, uint32_t method_count, uint64_t *random_state)
{
    uint64_t site = (uint64_t)caller * 8 + random_below(random_state, 1 + caller % 5);
    uint64_t choice = random_next(&site);
    return (uint32_t)((choice >> 8) % (choice % 3 ? method_count : 300));
}

// A random walk over the call graph, which goes down less readily the deeper it is.
static bool add_task(struct tasks *tasks, uint32_t method_count, uint64_t *random_state,
                     struct error *err)
{
    uint32_t stack[TASK_MAX_DEPTH] = {(uint32_t)random_below(random_state, method_count)};
    uint64_t calls_left = 20 + random_below(random_state, 40) * random_below(random_state, 40);
    if (!array_push(&tasks->steps, err, stack[0] * 2))
        return false;
    for (size_t depth = 1; depth;) {
        bool goes_down = calls_left && depth < TASK_MAX_DEPTH &&
                         (depth == 1 || random_below(random_state, 100) > 38 + depth);
        if (goes_down) {
            stack[depth] = choose_callee(stack[depth - 1], method_count, random_state);
            calls_left--;
        }
        uint32_t step = goes_down ? stack[depth++] * 2 : stack[--depth] * 2 + 1;
        if (!array_push(&tasks->steps, err, step))
            return false;
    }
    return true;
}

static void play_task(const struct shape *shape, struct run *run, const struct tasks *tasks,
                      size_t task, uint32_t thread)
{
    for (size_t i = tasks->starts[task]; i < tasks->starts[task + 1]; i++)
        emit(shape, run, thread, tasks->steps.items[i] / 2,
             tasks->steps.items[i] % 2 ? SYNTH_EXIT : SYNTH_ENTER);
}

// Threads run tasks from a message loop, and half of all tasks are the main thread's. Of every ten
// tasks, `fresh_in_ten` run below two frames that no task has had yet, and so add new call paths.
static bool play_tasks(const struct shape *shape, struct run *run, unsigned fresh_in_ten,
                       struct error *err)
{
    CLEANUP(tasks_deinit) struct tasks tasks = {0};
    uint64_t program_seed = 0;
    for (size_t task = 0; task < TASK_COUNT; task++) {
        if (!add_task(&tasks, shape->method_count, &program_seed, err))
            return false;
        tasks.starts[task + 1] = tasks.steps.count;
    }
    for (uint32_t i = 0; i < shape->thread_count * LOOP_DEPTH; i++)
        emit(shape, run, i / LOOP_DEPTH, i % LOOP_DEPTH, SYNTH_ENTER);
    for (uint32_t phase = 0; wants_more(run);) {
        size_t task = random_below(&run->random_state, TASK_COUNT);
        uint32_t thread = task % 2 ? (uint32_t)(task / 2 % shape->thread_count) : 0;
        if (random_below(&run->random_state, 10) >= fresh_in_ten) {
            play_task(shape, run, &tasks, task, thread);
            continue;
        }
        emit(shape, run, thread, phase / PHASE_COUNT, SYNTH_ENTER);
        emit(shape, run, thread, phase % PHASE_COUNT, SYNTH_ENTER);
        play_task(shape, run, &tasks, task, thread);
        emit(shape, run, thread, phase % PHASE_COUNT, SYNTH_EXIT);
        emit(shape, run, thread, phase / PHASE_COUNT, SYNTH_EXIT);
        phase++;
    }
    return true;
}

static bool play_app(const struct shape *shape, struct run *run, struct error *err)
{
    return play_tasks(shape, run, 0, err);
}

static bool play_growing(const struct shape *shape, struct run *run, struct error *err)
{
    return play_tasks(shape, run, 1, err);
}

// Counts in base `method_count`, with a frame for each of three digits.
static bool play_distinct(const struct shape *shape, struct run *run, struct error *err)
{
    (void)err;
    for (uint32_t high = 0; wants_more(run); high++) {
        emit(shape, run, 0, high % shape->method_count, SYNTH_ENTER);
        for (uint32_t middle = 0; middle < shape->method_count && wants_more(run); middle++) {
            emit(shape, run, 0, middle, SYNTH_ENTER);
            for (uint32_t low = 0; low < shape->method_count; low++)
                emit_call(shape, run, 0, low);
            emit(shape, run, 0, middle, SYNTH_EXIT);
        }
        emit(shape, run, 0, high % shape->method_count, SYNTH_EXIT);
    }
    return true;
}

// Any method on any thread, so that nothing repeats in a way that a cache could use.
static bool play_scattered(const struct shape *shape, struct run *run, struct error *err)
{
    (void)err;
    while (wants_more(run)) {
        uint32_t thread = (uint32_t)random_below(&run->random_state, shape->thread_count);
        emit_call(shape, run, thread,
                  (uint32_t)random_below(&run->random_state, shape->method_count));
    }
    return true;
}

// Exits that match no frame of a very deep stack: each tempts a reader to search all of it.
static bool play_stray_exits(const struct shape *shape, struct run *run, struct error *err)
{
    (void)err;
    for (uint32_t depth = 0; depth < 100000 && wants_more(run); depth++)
        emit(shape, run, 0, depth % 2, SYNTH_ENTER);
    while (wants_more(run)) {
        emit_call(shape, run, 0, 2);
        emit(shape, run, 0, 2, SYNTH_EXIT);
        emit(shape, run, 0, 3, SYNTH_EXIT);
    }
    return true;
}

const struct shape shapes[] = {
    {"app", .thread_count = 16, .method_count = 30000, .id_step = 4, play_app},
    {"growing", .thread_count = 16, .method_count = 30000, .id_step = 4, play_growing},
    {"distinct", .thread_count = 1, .method_count = 1000, .id_step = 4, play_distinct},
    {"threads", .thread_count = 65000, .method_count = 4, .id_step = 4, play_scattered},
    {"colliding", .thread_count = 1, .method_count = 65535, .id_step = 1 << 16, play_scattered},
    {"stray-exits", .thread_count = 1, .method_count = 4, .id_step = 4, play_stray_exits},
    {0},
};

bool shape_name_all(const struct shape *shape, struct synth_trace *tables, struct error *err)
{
    static const char *const packages[] = {
        "android.view",       "java.util",    "com.example.bench.feed", "androidx.recyclerview",
        "kotlin.collections", "okhttp3.http", "com.example.bench.data",
    };
    char name[160];
    for (uint32_t i = 0; i < shape->thread_count; i++) {
        (void)snprintf(name, sizeof name, "worker-%u", i);
        if (!synth_trace_add_thread(tables, i + 1, i ? name : "main", err))
            return false;
    }
    for (uint32_t i = 0; i < shape->method_count; i++) {
        (void)snprintf(name, sizeof name, "%s.Component%u.operation%u(Ljava/lang/String;I)V",
                       packages[i % COUNT_OF(packages)], i / 70, i % 70);
        if (!synth_trace_add_method(tables, (uint64_t)(i + 1) * shape->id_step, name, err))
            return false;
    }
    return true;
}

bool shape_play(const struct shape *shape, struct run *run, struct error *err)
{
    run->last_records = allocate(shape->thread_count, sizeof *run->last_records, err);
    bool played = run->last_records && shape->play(shape, run, err);
    free(run->last_records);
    run->last_records = NULL;
    return played;
}
