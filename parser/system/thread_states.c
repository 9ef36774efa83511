#include "parser/system/thread_states.h"

// There must be one.
static struct state_change *last_change(const struct thread_states *states)
{
    return &states->changes.items[states->changes.count - 1];
}

uint64_t thread_states_cpu_ns(const struct thread_states *states, uint64_t time_ns)
{
    if (!states->changes.count)
        return 0;
    struct state_change last = *last_change(states);
    return states->ran_ns + (last.state == STATE_RUNNING ? time_ns - last.time_ns : 0);
}

static bool change_to(struct thread_states *states, uint64_t time_ns, uint64_t state,
                      struct error *err)
{
    states->ran_ns = thread_states_cpu_ns(states, time_ns);
    struct state_change change = {time_ns,
                                  .state = state == STATE_DEAD ? STATE_UNKNOWN : (uint32_t)state};
    return array_push(&states->changes, err, change);
}

static void forget_last_state(struct thread_states *states)
{
    last_change(states)->state = STATE_UNKNOWN;
    last_change(states)->is_io_wait = false;
}

// The reason comes around the wake-up, so the thread may be runnable already.
static void explain_block(struct thread_states *states, bool is_io_wait)
{
    struct state_change *change = last_change(states);
    if (states->changes.count > 1 && change->state == STATE_RUNNABLE)
        change--;
    if (change->state == STATE_IO)
        change->is_io_wait = is_io_wait;
}

bool thread_states_add(struct thread_states *states, const struct app_event *event,
                       struct error *err)
{
    uint32_t state = states->changes.count ? last_change(states)->state : STATE_UNKNOWN;
    switch (event->kind) {
    case APP_SWITCH_IN:
        return change_to(states, event->time_ns, STATE_RUNNING, err);
    case APP_WAKING:
        return state == STATE_RUNNING || state == STATE_RUNNABLE ||
               change_to(states, event->time_ns, STATE_RUNNABLE, err);
    case APP_BLOCKED:
        if (states->changes.count)
            explain_block(states, event->value != 0);
        return true;
    default:
        // Unless it ran until now, the events that ended the last state are missing.
        if (states->changes.count && state != STATE_RUNNING)
            forget_last_state(states);
        return change_to(states, event->time_ns,
                         event->kind == APP_SPAWN ? STATE_RUNNABLE : event->value, err);
    }
}

bool thread_states_finish(struct thread_states *states, uint32_t thread,
                          struct system_tables *tables, struct error *err)
{
    size_t count = states->changes.count;
    tables->threads.items[thread].first_change = (uint32_t)tables->state_changes.count;
    tables->threads.items[thread].change_count = (uint32_t)count;
    if (!count)
        return true;
    forget_last_state(states);
    if (!array_reserve(&tables->state_changes, count, err))
        return false;
    memcpy(tables->state_changes.items + tables->state_changes.count, states->changes.items,
           count * sizeof *states->changes.items);
    tables->state_changes.count += count;
    return true;
}
