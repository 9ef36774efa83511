#include "parser/read/perfetto_ftrace.h"

// The numbers of protobuf fields, by message.
enum {
    BUNDLE_CPU = 1,
    BUNDLE_EVENT = 2,
    BUNDLE_LOST = 3,
    BUNDLE_COMPACT = 4,
    BUNDLE_CLOCK = 5,
    BUNDLE_KERNEL_TIME = 6,
    BUNDLE_BOOT_TIME = 7,
    BUNDLE_LAST_READ = 9,
    BUNDLE_PREVIOUS_END = 10,
};
enum {
    SWITCH_TIMES = 1,
    SWITCH_STATES = 2,
    SWITCH_TIDS = 3,
    COMPACT_NAME = 5,
    SWITCH_NAMES = 6,
    WAKING_TIMES = 7,
    WAKING_TIDS = 8,
};
enum {
    EVENT_TIME = 1,
    EVENT_TID = 2,
    EVENT_PRINT = 3,
    EVENT_SWITCH = 4,
    EVENT_FLAGS = 5,
    EVENT_WAKEUP = 17,
    EVENT_BLOCKED = 18,
    EVENT_WAKING = 20,
    EVENT_BINDER_SEND = 50,
    EVENT_BINDER_RECEIVE = 51,
    EVENT_NEW_TASK = 235,
    EVENT_RENAME = 236,
};

enum { BUNDLE_CLOCK_MONOTONIC_RAW = 4 };

struct bundle {
    struct perfetto_ftrace *ftrace;
    struct system_reader *system;
    struct ftrace_cpu *cpu;
    uint32_t clock;
    uint16_t rank;
};

static uint8_t state_of_bits(const struct perfetto_ftrace *ftrace, uint64_t bits)
{
    enum { UNINTERRUPTIBLE = 0x2, NO_LOAD = 0x400 };
    if (bits & (ftrace->has_new_state_bits ? 0x30 : 0x70))
        return STATE_DEAD;
    if ((bits & (UNINTERRUPTIBLE | NO_LOAD)) == UNINTERRUPTIBLE)
        return STATE_IO;
    return bits & (ftrace->has_new_state_bits ? 0xcf : 0x20f) ? STATE_SLEEPING : STATE_RUNNABLE;
}

// Sets the event's time. False if the event is to be dropped.
static inline bool place(const struct bundle *bundle, struct system_event *event, uint64_t time_ns)
{
    event->time_ns =
        clocks_boot_ns(bundle->ftrace->clocks, (struct clock_time){bundle->clock, time_ns});
    return event->time_ns >= bundle->ftrace->first_ns;
}

// A compact switch does not say which thread it ends: that is the one that the CPU last switched
// to.
static inline bool add_switch(const struct bundle *bundle, struct system_event *event,
                              struct error *err)
{
    struct ftrace_cpu *cpu = bundle->cpu;
    if (event->id == NO_INDEX && cpu->switched_ns && cpu->switched_ns <= event->time_ns)
        event->id = cpu->running_tid;
    cpu->running_tid = event->tid;
    cpu->switched_ns = event->time_ns;
    return system_reader_add(bundle->system, event, err);
}

static bool read_compact_switches(const struct bundle *bundle, struct span compact,
                                  struct error *err)
{
    struct perfetto_ftrace *ftrace = bundle->ftrace;
    ftrace->names.count = 0;
    struct cursor in = fields_of(compact);
    for (struct span name; bundle->system->is_surveying && field_next_of(&in, COMPACT_NAME, &name);)
        if (!array_push(&ftrace->names, err, name))
            return false;
    struct number_list times = number_list_of(compact, SWITCH_TIMES);
    struct number_list states = number_list_of(compact, SWITCH_STATES);
    struct number_list tids = number_list_of(compact, SWITCH_TIDS);
    struct number_list names = number_list_of(compact, SWITCH_NAMES);
    struct system_event event = {SYSTEM_SWITCH, .rank = bundle->rank};
    for (uint64_t time_ns = 0, gap_ns, bits, tid, name;
         number_list_next(&times, &gap_ns) && number_list_next(&states, &bits) &&
         number_list_next(&tids, &tid) && number_list_next(&names, &name);) {
        event.id = NO_INDEX;
        event.state = state_of_bits(ftrace, bits);
        event.tid = (uint32_t)tid;
        event.text = name < ftrace->names.count ? ftrace->names.items[name] : span_of("");
        if (place(bundle, &event, time_ns += gap_ns) && !add_switch(bundle, &event, err))
            return false;
    }
    return true;
}

static bool read_compact_wakings(const struct bundle *bundle, struct span compact,
                                 struct error *err)
{
    // The survey asks only whether there are any.
    if (bundle->system->is_surveying && bundle->system->survey.has_waking)
        return true;
    struct number_list times = number_list_of(compact, WAKING_TIMES);
    struct number_list tids = number_list_of(compact, WAKING_TIDS);
    struct system_event event = {SYSTEM_WAKING, .rank = bundle->rank};
    for (uint64_t time_ns = 0, gap_ns, tid;
         number_list_next(&times, &gap_ns) && number_list_next(&tids, &tid);) {
        event.tid = (uint32_t)tid;
        if (place(bundle, &event, time_ns += gap_ns) &&
            !system_reader_add(bundle->system, &event, err))
            return false;
    }
    return true;
}

// The first fields of an event's body, by number. No event that is read has more than one text
// that matters, and it is the last.
struct body {
    uint64_t values[8];
    struct span text;
};

static inline struct body read_body(struct span message)
{
    struct body body = {.text = span_of("")};
    struct cursor in = fields_of(message);
    uint32_t text_number = 0;
    for (struct field field; field_next(&in, &field);) {
        if (field.bytes.start && field.number >= text_number) {
            body.text = field.bytes;
            text_number = field.number;
        } else if (field.number < COUNT_OF(body.values)) {
            body.values[field.number] = field.value;
        }
    }
    return body;
}

// `event` has its time and the thread that wrote it. False if it is of no interest.
static inline bool describe_event(const struct bundle *bundle, struct field payload,
                                  struct system_event *event)
{
    struct body body = read_body(payload.bytes);
    const uint64_t *field = body.values;
    event->text = body.text;
    switch (payload.number) {
    case EVENT_PRINT:
        event->kind = SYSTEM_MARKER;
        return true;
    case EVENT_SWITCH: // previous tid 2, its state 4, next tid 6
        event->kind = SYSTEM_SWITCH;
        event->id = (uint32_t)field[2];
        event->state = state_of_bits(bundle->ftrace, field[4]);
        event->tid = (uint32_t)field[6];
        return true;
    case EVENT_WAKEUP: // tid 2
    case EVENT_WAKING:
        event->kind = payload.number == EVENT_WAKING ? SYSTEM_WAKING : SYSTEM_WAKEUP;
        event->tid = (uint32_t)field[2];
        return true;
    case EVENT_BLOCKED: // tid 1, io_wait 3
        event->kind = SYSTEM_BLOCKED;
        event->tid = (uint32_t)field[1];
        event->flag = field[3];
        return true;
    case EVENT_BINDER_SEND: // transaction 1, target pid 3, reply 5, flags 7
        event->id = field[1];
        event->pid = (uint32_t)field[3];
        return describe_binder_send(event, field[5], field[7]);
    case EVENT_BINDER_RECEIVE: // transaction 1
        event->kind = SYSTEM_BINDER_RECEIVE;
        event->id = field[1];
        return true;
    case EVENT_NEW_TASK: // tid 1, clone flags 3
        event->kind = SYSTEM_SPAWN;
        event->id = event->tid;
        event->tid = (uint32_t)field[1];
        event->flag = field[3] & CLONES_THREAD;
        return true;
    case EVENT_RENAME: // tid 1
        event->kind = SYSTEM_THREAD;
        event->tid = field[1] ? (uint32_t)field[1] : event->tid;
        return true;
    default:
        return false;
    }
}

// Spares the reading of an event's body where this pass has no use for it.
static inline bool is_needed(uint32_t number, const struct system_reader *system)
{
    switch (number) {
    case EVENT_PRINT:
    case EVENT_SWITCH:
    case EVENT_BINDER_SEND:
    case EVENT_NEW_TASK:
        return true;
    case EVENT_RENAME:
        return system->is_surveying;
    case EVENT_WAKING:
        return !system->is_surveying || !system->survey.has_waking;
    case EVENT_WAKEUP:
        return !system->is_surveying && !system->survey.has_waking;
    case EVENT_BLOCKED:
    case EVENT_BINDER_RECEIVE:
        return !system->is_surveying;
    default:
        return false;
    }
}

static inline bool read_event(const struct bundle *bundle, struct span message, struct error *err)
{
    struct system_event event = {.rank = bundle->rank};
    uint64_t time_ns = 0;
    struct field payload = {0};
    struct cursor in = fields_of(message);
    for (struct field field; field_next(&in, &field);) {
        if (field.number == EVENT_TIME)
            time_ns = field.value;
        else if (field.number == EVENT_TID)
            event.tid = (uint32_t)field.value;
        else if (field.number != EVENT_FLAGS)
            payload = field;
    }
    if (!is_needed(payload.number, bundle->system) || !place(bundle, &event, time_ns) ||
        !describe_event(bundle, payload, &event))
        return true;
    return event.kind == SYSTEM_SWITCH ? add_switch(bundle, &event, err)
                                       : system_reader_add(bundle->system, &event, err);
}

bool ftrace_read_bundle(struct perfetto_ftrace *ftrace, struct system_reader *system,
                        struct span message, struct error *err)
{
    struct field header[BUNDLE_PREVIOUS_END + 1] = {0};
    struct cursor in = fields_of(message);
    for (struct field field; field_next(&in, &field);)
        if (field.number != BUNDLE_EVENT && field.number < COUNT_OF(header))
            header[field.number] = field;
    uint64_t *warnings = system->reader->recording->warnings;
    warnings[WARNING_LOST_EVENTS] |= header[BUNDLE_LOST].value != 0;
    warnings[WARNING_DAMAGED_DATA] |= !cursor_ok(&in);

    uint64_t cpu = header[BUNDLE_CPU].value;
    uint64_t clock = header[BUNDLE_CLOCK].value;
    struct bundle bundle = {ftrace, system, &ftrace->cpus[cpu % MAX_CPUS],
                            !clock                                ? PERFETTO_BOOTTIME
                            : clock == BUNDLE_CLOCK_MONOTONIC_RAW ? PERFETTO_MONOTONIC_RAW
                                                                  : PERFETTO_KERNEL_CLOCK,
                            rank_of_cpu(cpu)};
    if (bundle.clock == PERFETTO_KERNEL_CLOCK && header[BUNDLE_BOOT_TIME].number &&
        !clocks_add(ftrace->clocks,
                    (struct clock_time){bundle.clock, header[BUNDLE_KERNEL_TIME].value},
                    header[BUNDLE_BOOT_TIME].value, err))
        return false;
    if (!bundle.cpu->has_bundle) {
        size_t from = header[BUNDLE_PREVIOUS_END].number ? BUNDLE_PREVIOUS_END : BUNDLE_LAST_READ;
        bundle.cpu->whole_from = (struct clock_time){bundle.clock, header[from].value};
        bundle.cpu->has_bundle = true;
    }

    if (!read_compact_switches(&bundle, header[BUNDLE_COMPACT].bytes, err) ||
        !read_compact_wakings(&bundle, header[BUNDLE_COMPACT].bytes, err))
        return false;
    in = fields_of(message);
    for (struct field field; field_next(&in, &field);)
        if (field.number == BUNDLE_EVENT && !read_event(&bundle, field.bytes, err))
            return false;
    return true;
}

void ftrace_restart(struct perfetto_ftrace *ftrace, uint64_t tracing_started_ns)
{
    ftrace->first_ns = tracing_started_ns;
    for (struct ftrace_cpu *cpu = ftrace->cpus; cpu < ftrace->cpus + MAX_CPUS; cpu++) {
        if (cpu->whole_from.time_ns)
            ftrace->first_ns =
                max_u64(ftrace->first_ns, clocks_boot_ns(ftrace->clocks, cpu->whole_from));
        cpu->switched_ns = 0;
    }
}
