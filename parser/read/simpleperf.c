// simpleperf's callstack samples, as Android Studio and Jetpack Benchmark save them: protobuf
// messages, each after its length. Files and threads come after the samples that use them.
#include "parser/base/text_buffer.h"
#include "parser/base/units.h"
#include "parser/read/framing.h"
#include "parser/read/sample_events.h"

#include "parser/read/simpleperf.pb-c.h"

#include <inttypes.h>
#include <stdio.h>

enum { VERSION_AT = 10, HEADER_BYTES = 12, META_TAG = 5 << 3 | 2 };

// Unpacked, a message can take a hundred times its size.
enum { MAX_SAMPLE_BYTES = 1 << 20, SAMPLE_TAG = 1 << 3 | 2, MAX_MESSAGE_BYTES = 64 << 20 };

#define NO_SYMBOL UINT32_MAX

static const struct packet_shape message_shape = {.header_bytes = 4, .length_bytes = 4};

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
    struct text_buffer scratch;
};

static void simpleperf_deinit(struct simpleperf *perf)
{
    sample_events_deinit(&perf->events);
    free(perf->stack.items);
    text_buffer_deinit(&perf->scratch);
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
    perf->main_event = NONE;
    for (uint32_t i = 0; i < meta->n_event_types; i++) {
        bool is_timed = counts_cpu_time(meta->event_types[i]);
        if (text_starts_with(meta->event_types[i], "sched:sched_switch")) {
            perf->off_cpu_event = i;
        } else if (perf->main_event == NONE || (is_timed && !perf->is_timed)) {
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

static uint64_t method_id_of(uint32_t file_id, uint32_t symbol)
{
    return (uint64_t)file_id << 32 | symbol;
}

// A run of frames without symbols in one file, such as the kernel's, is one frame.
static bool list_stack(struct simpleperf *perf, const Simpleperf__Sample *sample, struct error *err)
{
    perf->stack.count = 0;
    for (size_t i = sample->n_frames; i--;) {
        uint32_t symbol =
            sample->frames[i]->symbol < 0 ? NO_SYMBOL : (uint32_t)sample->frames[i]->symbol;
        uint64_t id = method_id_of(sample->frames[i]->file_id, symbol);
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
    if (!list_stack(perf, message, err))
        return false;
    sample.method_ids = perf->stack.items;
    sample.depth = perf->stack.count;
    return add_sample(&perf->events, &sample, err);
}

// The kind that a frame states cannot tell: compiled Java counts as native there.
static bool holds_java(const char *path)
{
    static const char *const endings[] = {".jar", ".dex", ".vdex", ".odex",
                                          ".oat", ".apk", ".art",  ".zip"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (text_ends_with(path, endings[i]))
            return true;
    return strstr(path, "[JIT") || strstr(path, "jit_app_cache") ||
           strstr(path, "jit_zygote_cache") || strstr(path, "jit-cache") || strstr(path, "dalvik-");
}

// A native frame has its file, in brackets, for a signature.
static bool take_file(struct simpleperf *perf, const Simpleperf__File *file, struct error *err)
{
    struct recording *recording = perf->reader->recording;
    const char *path = file->path && *file->path ? file->path : "unknown";
    const char *name = *path == '[' ? path : basename(path);
    struct span signature;
    text_clear(&perf->scratch);
    text_append(&perf->scratch, span_of(*name == '[' ? "" : "["));
    text_append(&perf->scratch, span_of(name));
    text_append(&perf->scratch, span_of(*name == '[' ? "" : "]"));
    if (!text_result(&perf->scratch, &signature, err) ||
        !recording_name_frame(recording, method_id_of(file->id, NO_SYMBOL), span_of(name),
                              signature, err))
        return false;
    bool has_java = holds_java(path);
    for (uint32_t i = 0; i < file->n_symbols; i++) {
        bool is_java = has_java && strchr(file->symbols[i], '.');
        if (!recording_name_frame(recording, method_id_of(file->id, i), span_of(file->symbols[i]),
                                  is_java ? span_of("") : signature, err))
            return false;
    }
    return true;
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
           (!record->file || take_file(perf, record->file, err)) &&
           (!record->thread || take_thread(perf, record->thread, err)) &&
           (!change || add_context_switch(&perf->events, change->thread_id, change->time_ns,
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
    if (!stream_fill(stream, HEADER_BYTES, err))
        return false;
    if (stream_left(stream) < HEADER_BYTES)
        return error_cut_off(err, "header");
    unsigned version = load_u16(stream->at + VERSION_AT);
    stream->at += HEADER_BYTES;
    return version == 1 || error_set(err, ERROR_UNSUPPORTED, "unsupported_version",
                                     "This is a simpleperf recording of version %u; artflame reads "
                                     "version 1. A newer artflame may read it.",
                                     version);
}

// Samples cannot be understood without the meta record. It stands first, but need not.
static bool read_records(struct simpleperf *perf, bool only_meta, struct error *err)
{
    struct reader *reader = perf->reader;
    if (!rewind_to_first_record(&reader->stream, err))
        return false;
    for (struct packet packet; read_packet(reader, message_shape, &packet, err);) {
        if (packet.is_cut || !packet.length) {
            reader->recording->warnings[WARNING_TRUNCATED] = packet.is_cut;
            return true;
        }
        if (only_meta && *packet.body.start != META_TAG)
            continue;
        CLEANUP(free_message) Simpleperf__Record *record = NULL;
        if (!unpack(reader, packet.body, &record, err))
            return false;
        if (only_meta)
            return !record->meta || take_meta(perf, record->meta, err);
        if (!take_record(perf, record, err))
            return false;
    }
    return false;
}

bool read_simpleperf(struct reader *reader, struct error *err)
{
    struct recording *recording = reader->recording;
    CLEANUP(simpleperf_deinit) struct simpleperf perf = {.reader = reader, .off_cpu_event = NONE};
    recording->has_wall = recording->has_cpu = recording->is_sampled = true;
    if (!sample_events_init(&perf.events, reader, err) || !read_records(&perf, true, err) ||
        !read_records(&perf, false, err) || !sample_events_finish(&perf.events, err) ||
        !reader_flush(reader, err))
        return false;
    recording->record_count = perf.sample_count;
    recording->interval_ns =
        perf.timed_count ? min_u64(perf.timed_ns / perf.timed_count, MAX_TIME_NS) : 0;
    return true;
}
