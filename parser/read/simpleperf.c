// simpleperf's callstack samples, as Android Studio and Jetpack Benchmark save them: protobuf
// messages, each after its length. Files and threads come after the samples that use them.
#include "parser/base/units.h"
#include "parser/read/framing.h"
#include "parser/read/sample_events.h"
#include "parser/read/simpleperf_symbols.h"

#include "parser/read/simpleperf.pb-c.h"

#include <inttypes.h>
#include <stdio.h>

#define MAGIC "SIMPLEPERF"

// The first byte of a protobuf field: its number and its wire type.
enum { SAMPLE_TAG = 1 << 3 | 2, META_TAG = 5 << 3 | 2, SWITCH_TAG = 6 << 3 | 2, TIME_TAG = 1 << 3 };

// Unpacked, a message can take a hundred times its size.
enum { MAX_SAMPLE_BYTES = 1 << 20, MAX_MESSAGE_BYTES = 64 << 20 };

static const struct packet_shape message_shape = {.length_bytes = 4};

struct simpleperf {
    struct reader *reader;
    struct sample_events events;
    uint32_t main_event; // The type of the samples that are weighed.
    uint32_t off_cpu_event;
    bool is_timed; // The main event counts CPU nanoseconds.
    uint64_t sample_count;
    uint64_t timed_count;
    uint64_t timed_ns;
    bool knows_app_process;
    ARRAY(uint64_t) stack;
    struct id_map outermost_counts; // How many stacks start with each method id.
    struct first_record {
        uint64_t time_ns;
        uint64_t event_count; // Of a sample.
        uint32_t event_type;
    } earliest;
};

static void simpleperf_deinit(struct simpleperf *perf)
{
    sample_events_deinit(&perf->events);
    free(perf->stack.items);
    id_map_deinit(&perf->outermost_counts);
}

static void free_message(Simpleperf__Record **record)
{
    if (*record)
        simpleperf__record__free_unpacked(*record, NULL);
}

static bool set_property(struct simpleperf *perf, const char *key, const char *value,
                         struct error *err)
{
    return !value ||
           recording_set_property(perf->reader->recording, span_of(key), span_of(value), err);
}

// An event's name may have a modifier, as in "cpu-clock:u".
static bool counts_cpu_time(const char *event_type)
{
    struct span rest = span_of(event_type);
    struct span name = span_split(&rest, ':');
    return span_equals(name, "cpu-clock") || span_equals(name, "task-clock");
}

static bool take_meta(struct simpleperf *perf, const Simpleperf__Meta *meta, struct error *err)
{
    perf->main_event = NO_INDEX;
    for (uint32_t i = 0; i < meta->n_event_types; i++) {
        bool is_timed = counts_cpu_time(meta->event_types[i]);
        if (text_starts_with(meta->event_types[i], "sched:sched_switch")) {
            perf->off_cpu_event = i;
        } else if (perf->main_event == NO_INDEX || (is_timed && !perf->is_timed)) {
            perf->main_event = i;
            perf->is_timed = is_timed;
        }
    }
    perf->main_event = meta->n_event_types ? perf->main_event : 0;
    return set_property(perf, "event",
                        perf->main_event < meta->n_event_types ? meta->event_types[perf->main_event]
                                                               : NULL,
                        err) &&
           set_property(perf, "app-package", meta->app_package, err) &&
           set_property(perf, "sdk-version", meta->sdk_version, err) &&
           set_property(perf, "traced-off-cpu", meta->traced_off_cpu ? "true" : "false", err);
}

// A run of frames without symbols in one file, such as the kernel's, is one frame.
static bool list_stack(struct simpleperf *perf, const Simpleperf__Sample *sample, struct error *err)
{
    perf->stack.count = 0;
    for (size_t i = sample->n_frames; i--;) {
        uint32_t symbol =
            sample->frames[i]->symbol < 0 ? NO_SYMBOL : (uint32_t)sample->frames[i]->symbol;
        uint64_t id = simpleperf_method_id(sample->frames[i]->file_id, symbol);
        bool repeats = symbol == NO_SYMBOL && perf->stack.count &&
                       perf->stack.items[perf->stack.count - 1] == id;
        if (!repeats && !array_push(&perf->stack, err, id))
            return false;
    }
    return perf->stack.count || array_push(&perf->stack, err, UNNAMED_METHOD);
}

static bool take_sample(struct simpleperf *perf, const Simpleperf__Sample *message,
                        struct error *err)
{
    uint64_t *warnings = perf->reader->recording->warnings;
    struct stack_sample sample = {
        .thread_id = message->thread_id, .time_ns = message->time_ns, .kind = SAMPLE_OFF_CPU};
    uint32_t *stack_count = list_stack(perf, message, err)
                                ? id_map_at(&perf->outermost_counts, perf->stack.items[0], 0, err)
                                : NULL;
    if (!stack_count ||
        !limit_check_count(perf->outermost_counts.entries.count,
                           perf->reader->recording->limits.max_methods, "methods", err))
        return false;
    ++*stack_count;
    perf->sample_count++;
    if (message->event_type == perf->main_event && perf->is_timed) {
        sample.kind = SAMPLE_TIMED;
        sample.cpu_ns = message->event_count;
        perf->timed_count++;
        perf->timed_ns += message->event_count;
    } else if (message->event_type == perf->main_event) {
        sample.kind = SAMPLE_UNTIMED;
        warnings[WARNING_WEIGHTED_BY_TIME] = 1;
    } else if (message->event_type != perf->off_cpu_event) {
        warnings[WARNING_OTHER_EVENT]++;
        return true;
    }
    sample.method_ids = perf->stack.items;
    sample.depth = perf->stack.count;
    return sample_events_add_sample(&perf->events, &sample, err);
}

// With several processes, the trace's own is the one named after the app. Linux keeps only the last
// 15 bytes of such a name.
static bool take_thread(struct simpleperf *perf, const Simpleperf__Thread *thread,
                        struct error *err)
{
    struct recording *recording = perf->reader->recording;
    const char *name = thread->name ? thread->name : "";
    bool is_app = *name && text_ends_with(recording_property(recording, "app-package"), name);
    if (!perf->knows_app_process && (is_app || !*recording_property(recording, "pid"))) {
        char pid[16];
        (void)snprintf(pid, sizeof pid, "%" PRIu32, thread->process_id);
        perf->knows_app_process = is_app;
        if (!set_property(perf, "pid", pid, err))
            return false;
    }
    return recording_name_thread(recording, thread->id, span_of(name), err);
}

static bool take_record(struct simpleperf *perf, const Simpleperf__Record *record,
                        struct error *err)
{
    const Simpleperf__Switch *change = record->context_switch;
    if (record->losses)
        perf->reader->recording->warnings[WARNING_LOST_SAMPLES] =
            min_u64(record->losses->lost, INT64_MAX);
    return (!record->sample || take_sample(perf, record->sample, err)) &&
           (!record->file ||
            simpleperf_name_symbols(perf->reader->recording, record->file->id, record->file->path,
                                    record->file->symbols, record->file->n_symbols, err)) &&
           (!record->thread || take_thread(perf, record->thread, err)) &&
           (!change || sample_events_add_switch(&perf->events, change->thread_id, change->time_ns,
                                                change->switched_on, err));
}

static bool unpack(struct reader *reader, struct span body, Simpleperf__Record **record_out,
                   struct error *err)
{
    size_t max_bytes = *body.start == SAMPLE_TAG ? MAX_SAMPLE_BYTES : MAX_MESSAGE_BYTES;
    uint64_t offset = stream_offset(&reader->stream) - body.length;
    if (body.length > max_bytes)
        return error_set(err, ERROR_TOO_LARGE, "trace_too_complex",
                         "The simpleperf record at byte %" PRIu64
                         " is larger than %s, which is the limit.",
                         offset, format_size(max_bytes).text);
    *record_out = simpleperf__record__unpack(NULL, body.length, (const uint8_t *)body.start);
    return *record_out || error_set(err, ERROR_DAMAGED, "damaged_record",
                                    "The simpleperf record at byte %" PRIu64
                                    " is damaged. Save or pull the file again.",
                                    offset);
}

static bool rewind_to_first_record(struct stream *stream, struct error *err)
{
    stream_restart(stream, stream->input);
    if (!stream_fill(stream, strlen(MAGIC) + 2, err))
        return false;
    cursor_take(&stream->window, strlen(MAGIC), "the magic number");
    unsigned version = cursor_number(&stream->window, 2, "the version");
    if (!cursor_ok(&stream->window))
        return error_cut_off(err, "header");
    return version == 1 || error_set(err, ERROR_UNSUPPORTED, "unsupported_version",
                                     "This is a simpleperf recording of version %u; artflame reads "
                                     "version 1. A newer artflame may read it.",
                                     version);
}

// The time of the sample in `body` without unpacking it, which is slow; 0 if it is not its first
// field, where simpleperf writes it.
static uint64_t peek_sample_time(struct span body)
{
    struct cursor in = cursor_over(body.start, body.length);
    cursor_take(&in, 1, "the sample's tag");
    cursor_uleb128(&in, "the sample's length");
    return cursor_number(&in, 1, "a field's tag") == TIME_TAG ? cursor_uleb128(&in, "the time") : 0;
}

static bool is_needed_for_scan(const struct simpleperf *perf, struct span body)
{
    return *body.start == META_TAG || *body.start == SWITCH_TAG ||
           (*body.start == SAMPLE_TAG && peek_sample_time(body) < perf->earliest.time_ns);
}

static bool scan_record(struct simpleperf *perf, const Simpleperf__Record *record,
                        struct error *err)
{
    const Simpleperf__Sample *sample = record->sample;
    if (sample && sample->time_ns < perf->earliest.time_ns)
        perf->earliest =
            (struct first_record){sample->time_ns, sample->event_count, sample->event_type};
    if (record->context_switch && record->context_switch->time_ns < perf->earliest.time_ns)
        perf->earliest = (struct first_record){.time_ns = record->context_switch->time_ns};
    return !record->meta || take_meta(perf, record->meta, err);
}

// The file is read twice. A quick scan finds the meta record, without which samples cannot be
// understood, and the earliest time, which need not come first.
enum pass { PASS_SCAN, PASS_EVENTS };

static bool read_records(struct simpleperf *perf, enum pass pass, struct error *err)
{
    struct reader *reader = perf->reader;
    if (!rewind_to_first_record(&reader->stream, err))
        return false;
    for (struct packet packet; packet_read(reader, message_shape, &packet, err);) {
        if (packet.is_cut || !packet.length) {
            reader->recording->warnings[WARNING_TRUNCATED] = packet.is_cut;
            return true;
        }
        if (pass == PASS_SCAN && !is_needed_for_scan(perf, packet.body))
            continue;
        CLEANUP(free_message) Simpleperf__Record *record = NULL;
        if (!unpack(reader, packet.body, &record, err) ||
            !(pass == PASS_SCAN ? scan_record : take_record)(perf, record, err))
            return false;
    }
    return false;
}

// A cut file has lost the names, which come last, so its stacks cannot be judged.
static uint64_t count_rootless_stacks(const struct simpleperf *perf)
{
    const struct recording *recording = perf->reader->recording;
    uint64_t count = 0;
    for (size_t i = 0; i < perf->outermost_counts.entries.count; i++) {
        struct id_entry stacks = perf->outermost_counts.entries.items[i];
        uint32_t name = id_map_get(&recording->methods, stacks.id);
        if (name == NO_INDEX ? !recording->warnings[WARNING_TRUNCATED]
                             : !is_root_symbol(recording->text.items + name))
            count += stacks.value;
    }
    return count;
}

static bool read_simpleperf(struct reader *reader, struct error *err)
{
    struct recording *recording = reader->recording;
    CLEANUP(simpleperf_deinit)
    struct simpleperf perf = {.reader = reader,
                              .events.reader = reader,
                              .off_cpu_event = NO_INDEX,
                              .earliest.time_ns = UINT64_MAX};
    recording->has_wall = recording->has_cpu = true;
    if (!read_records(&perf, PASS_SCAN, err))
        return false;
    // A timed sample stands for the time that its thread ran before it.
    bool is_timed = perf.is_timed && perf.earliest.event_type == perf.main_event;
    perf.events.origin_ns =
        saturating_sub(perf.earliest.time_ns, is_timed ? perf.earliest.event_count : 0);
    if (!read_records(&perf, PASS_EVENTS, err) || !sample_events_finish(&perf.events, err))
        return false;
    recording->warnings[WARNING_ROOTLESS_STACKS] = count_rootless_stacks(&perf);
    recording->record_count = perf.sample_count;
    recording->interval_ns =
        perf.timed_count ? min_u64(perf.timed_ns / perf.timed_count, MAX_TIME_NS) : 0;
    return true;
}

static bool detect_simpleperf(struct span start)
{
    return span_starts_with(start, MAGIC);
}

const struct trace_format simpleperf_format = {
    .name = "simpleperf",
    .detect = detect_simpleperf,
    .read = read_simpleperf,
    .traits = TRAIT_STACK_SAMPLES | TRAIT_SYMBOL_NAMES | TRAIT_LINUX_THREADS,
};
