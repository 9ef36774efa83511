#include "parser/read/sample_events.h"

enum thread_phase {
    PHASE_UNKNOWN,   // Nothing says whether it is on the CPU.
    PHASE_WOKEN,     // On the CPU since `woken_ns`, and not sampled since.
    PHASE_RUNNING,   // Woken, and sampled since.
    PHASE_SUSPENDED, // It left the CPU with `stack`.
};

// Beyond this many (256 MiB), switches are applied as they come.
enum { MAX_WAITING_SWITCHES = 1 << 24 };

struct context_switch {
    uint64_t time_ns;
    bool switched_on;
};

struct sampled_thread {
    uint32_t id;
    enum thread_phase phase;
    ARRAY(uint64_t) stack; // Of its last sample.
    uint64_t sampled_ns;   // The time of that sample.
    uint64_t covered_ns;   // The time up to which that stack is known to last.
    uint64_t woken_ns;
    uint64_t cpu_ns;
    // Switches wait for the thread's next sample, since simpleperf holds some samples back.
    ARRAY(struct context_switch) switches;
    size_t applied_switches;
};

void sample_events_deinit(struct sample_events *events)
{
    for (size_t i = 0; i < events->threads.count; i++) {
        free(events->threads.items[i].stack.items);
        free(events->threads.items[i].switches.items);
    }
    free(events->threads.items);
    id_map_deinit(&events->thread_numbers);
}

static struct sampled_thread *find_thread(struct sample_events *events, uint32_t id,
                                          struct error *err)
{
    uint32_t count = (uint32_t)events->threads.count;
    const uint32_t *number = id_map_at(&events->thread_numbers, id, count, err);
    if (!number ||
        (*number == count &&
         (!limit_check_count((uint64_t)count + 1, events->reader->recording->limits.max_threads,
                             "threads", err) ||
          !array_push(&events->threads, err, (struct sampled_thread){.id = id}))))
        return NULL;
    return &events->threads.items[*number];
}

static uint64_t trace_time(struct sample_events *events, uint64_t device_ns)
{
    uint64_t time_ns = saturating_sub(device_ns, events->origin_ns);
    events->latest_ns = max_u64(events->latest_ns, time_ns);
    return time_ns;
}

static bool emit(struct sample_events *events, const struct sampled_thread *thread,
                 uint64_t time_ns, enum action action, uint64_t method_id, struct error *err)
{
    struct event event = {time_ns, thread->cpu_ns, method_id, thread->id, action};
    return thread_queues_add(events->reader->queues, event, err);
}

static bool change_stack(struct sample_events *events, struct sampled_thread *thread,
                         const uint64_t *method_ids, size_t depth, uint64_t start_ns,
                         struct error *err)
{
    size_t shared = 0;
    while (shared < min_u64(depth, thread->stack.count) &&
           thread->stack.items[shared] == method_ids[shared])
        shared++;
    for (; thread->stack.count > shared; thread->stack.count--)
        if (!emit(events, thread, thread->covered_ns, ACTION_EXIT, UNNAMED_METHOD, err))
            return false;
    for (size_t i = shared; i < depth; i++)
        if (!array_push(&thread->stack, err, method_ids[i]) ||
            !emit(events, thread, start_ns, ACTION_ENTER, method_ids[i], err))
            return false;
    return true;
}

// The start of the stretch of time that an on-CPU sample stands for.
static uint64_t start_of_run(const struct sampled_thread *thread, const struct stack_sample *sample,
                             uint64_t time_ns)
{
    if (thread->phase == PHASE_WOKEN)
        return min_u64(max_u64(thread->woken_ns, thread->covered_ns), time_ns);
    // Without context switches, a gap much longer than the sample's CPU time means that it slept.
    bool follows = thread->stack.count && thread->phase != PHASE_SUSPENDED &&
                   (thread->phase == PHASE_RUNNING || sample->kind == SAMPLE_UNTIMED ||
                    (time_ns - thread->covered_ns) / 2 <= sample->cpu_ns);
    return follows ? thread->covered_ns
                   : max_u64(thread->covered_ns, saturating_sub(time_ns, sample->cpu_ns));
}

static void apply_switch(struct sampled_thread *thread, struct context_switch change)
{
    uint64_t time_ns = max_u64(change.time_ns, thread->covered_ns);
    if (thread->phase == (change.switched_on ? PHASE_SUSPENDED : PHASE_RUNNING))
        thread->covered_ns = time_ns;
    thread->woken_ns = time_ns;
    if (change.switched_on)
        thread->phase = PHASE_WOKEN;
    else if (thread->phase != PHASE_SUSPENDED)
        thread->phase = PHASE_UNKNOWN;
}

static void apply_switches_until(struct sample_events *events, struct sampled_thread *thread,
                                 uint64_t time_ns)
{
    while (thread->applied_switches < thread->switches.count &&
           thread->switches.items[thread->applied_switches].time_ns <= time_ns)
        apply_switch(thread, thread->switches.items[thread->applied_switches++]);
    if (thread->applied_switches == thread->switches.count) {
        events->waiting_switch_count -= thread->switches.count;
        thread->applied_switches = thread->switches.count = 0;
    }
}

bool sample_events_add_sample(struct sample_events *events, const struct stack_sample *sample,
                              struct error *err)
{
    struct sampled_thread *thread = find_thread(events, sample->thread_id, err);
    if (!thread)
        return false;
    uint64_t time_ns = trace_time(events, sample->time_ns);
    apply_switches_until(events, thread, time_ns);
    events->reader->recording->warnings[WARNING_TIME_STEPPED_BACK] += time_ns < thread->sampled_ns;
    thread->sampled_ns = max_u64(time_ns, thread->sampled_ns);
    time_ns = max_u64(time_ns, thread->covered_ns);

    bool is_off_cpu = sample->kind == SAMPLE_OFF_CPU;
    uint64_t start_ns = is_off_cpu ? time_ns : start_of_run(thread, sample, time_ns);
    if (thread->phase == PHASE_RUNNING || thread->phase == PHASE_SUSPENDED)
        thread->covered_ns = start_ns;
    if (!change_stack(events, thread, sample->method_ids, sample->depth, start_ns, err))
        return false;

    uint64_t cpu_ns = sample->kind == SAMPLE_UNTIMED ? time_ns - start_ns : sample->cpu_ns;
    thread->cpu_ns = min_u64(thread->cpu_ns + min_u64(cpu_ns, MAX_TIME_NS + 1), MAX_TIME_NS + 1);
    thread->covered_ns = time_ns;
    bool was_woken = thread->phase == PHASE_WOKEN || thread->phase == PHASE_RUNNING;
    thread->phase = is_off_cpu ? PHASE_SUSPENDED : was_woken ? PHASE_RUNNING : PHASE_UNKNOWN;
    return true;
}

bool sample_events_add_switch(struct sample_events *events, uint32_t thread_id, uint64_t time_ns,
                              bool switched_on, struct error *err)
{
    struct sampled_thread *thread = find_thread(events, thread_id, err);
    if (!thread)
        return false;
    if (!array_push(&thread->switches, err,
                    (struct context_switch){trace_time(events, time_ns), switched_on}))
        return false;
    if (++events->waiting_switch_count > MAX_WAITING_SWITCHES)
        apply_switches_until(events, thread, UINT64_MAX);
    return true;
}

bool sample_events_finish(struct sample_events *events, struct error *err)
{
    for (size_t i = 0; i < events->threads.count; i++) {
        struct sampled_thread *thread = &events->threads.items[i];
        apply_switches_until(events, thread, UINT64_MAX);
        if (thread->phase == PHASE_SUSPENDED)
            thread->covered_ns = events->latest_ns;
        if (!change_stack(events, thread, NULL, 0, 0, err))
            return false;
    }
    events->reader->recording->stated_duration_ns = min_u64(events->latest_ns, MAX_TIME_NS);
    return true;
}
