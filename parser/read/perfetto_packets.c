#include "parser/read/perfetto_packets.h"

// The numbers of protobuf fields, by message.
enum { TREE_PROCESS = 1, TREE_THREAD = 2 };
enum { TREE_PROCESS_PID = 1, TREE_PROCESS_COMMAND = 3 };
enum { TREE_THREAD_TID = 1, TREE_THREAD_NAME = 2, TREE_THREAD_PID = 3 };
enum {
    TRACK_ID = 1,
    TRACK_NAME = 2,
    TRACK_PROCESS = 3,
    TRACK_THREAD = 4,
    TRACK_PARENT = 5,
    TRACK_CHROME_THREAD = 7,
    TRACK_IS_APART = 9,
    TRACK_STATIC_NAME = 10,
};
enum { PROCESS_PID = 1, PROCESS_COMMAND = 2, PROCESS_NAME = 6 };
enum { THREAD_PID = 1, THREAD_TID = 2, THREAD_NAME = 5 };
enum { EVENT_TYPE = 9, EVENT_NAME_ID = 10, EVENT_TRACK = 11, EVENT_NAME = 23 };
enum { TIMELINE_EXPECTED = 3, TIMELINE_ACTUAL = 4, TIMELINE_END = 5 };
enum { FRAME_COOKIE = 1, FRAME_ID = 2, FRAME_PID = 4 };
enum { SYSTEM_UTSNAME = 1, SYSTEM_FINGERPRINT = 2, SYSTEM_API_LEVEL = 5, UTSNAME_RELEASE = 3 };
enum { UI_HIGHLIGHT = 3, HIGHLIGHT_COMMAND = 2 };
enum { CONFIG_SOURCE = 2, SOURCE_CONFIG = 1, CONFIG_FTRACE = 100, CONFIG_PERF = 111 };
enum { FTRACE_APP = 3, PERF_SAMPLING = 16, SAMPLING_SCOPE = 1, SCOPE_TARGET = 2 };
enum { STATS_PHASE = 1, STATS_CPU = 2, CPU_OVERRUN = 3, CPU_DROPPED = 8 };
enum { STATS_BUFFER = 1, BUFFER_OVERWRITTEN = 3, BUFFER_DISCARDED = 18, BUFFER_WRITER_LOSS = 19 };
enum { SERVICE_TRACING_STARTED = 2 };

enum { FLAG_CLEARS_STATE = 1, FLAG_NEEDS_STATE = 2 };
enum { TYPE_BEGIN = 1, TYPE_END = 2 };
enum { PHASE_START = 1 };

void perfetto_packets_forget_sequences(struct perfetto_packets *packets)
{
    for (size_t i = 0; i < packets->sequences.count; i++)
        sequence_deinit(&packets->sequences.items[i]);
    packets->sequences.count = packets->interned_bytes = 0;
    id_map_deinit(&packets->sequence_numbers);
}

void perfetto_packets_deinit(struct perfetto_packets *packets)
{
    perfetto_packets_forget_sequences(packets);
    free(packets->sequences.items);
    free(packets->clocks.snapshots.items);
    free(packets->ftrace.names.items);
    samples_deinit(&packets->samples);
}

void perfetto_packets_start_pass(struct perfetto_packets *packets, struct system_reader *system)
{
    packets->system = system;
    packets->ftrace.clocks = &packets->clocks;
    packets->losses_at_start = UINT64_MAX;
    if (!system->is_surveying) {
        clocks_complete(&packets->clocks);
        ftrace_restart(&packets->ftrace, packets->started_ns);
    }
}

bool perfetto_packet_parse(struct span bytes, struct perfetto_packet *packet_out)
{
    struct perfetto_packet packet = {0};
    struct cursor in = fields_of(bytes);
    for (struct field field; field_next(&in, &field);) {
        switch ((enum packet_field)field.number) {
            // clang-format off
        case PACKET_TIME:             packet.time = field; break;
        case PACKET_CLOCK:            packet.clock = (uint32_t)field.value; break;
        case PACKET_SEQUENCE:         packet.sequence = (uint32_t)field.value; break;
        case PACKET_FLAGS:            packet.flags |= field.value; break;
        case PACKET_STATE_CLEARED:    packet.flags |= field.value ? FLAG_CLEARS_STATE : 0; break;
        case PACKET_PREVIOUS_DROPPED: packet.follows_drop = field.value; break;
        case PACKET_INTERNED:         packet.interned = field.bytes; break;
        case PACKET_DEFAULTS:         packet.defaults = field.bytes; break;
        case PACKET_CLOCK_SNAPSHOT:   packet.snapshot = field.bytes; break;
        case PACKET_TRACK:            packet.track = field.bytes; break;
        default:                      packet.payload = field.bytes.start ? field : packet.payload;
            // clang-format on
        }
    }
    *packet_out = packet;
    return cursor_ok(&in);
}

static struct span first_text(struct span message, uint32_t number)
{
    struct cursor in = fields_of(message);
    struct span text = span_of("");
    field_next_of(&in, number, &text);
    return text;
}

static bool survey_process_tree(struct survey *survey, struct span tree, uint64_t time_ns,
                                struct error *err)
{
    struct cursor in = fields_of(tree);
    for (struct field field; field_next(&in, &field);) {
        struct system_event event = {SYSTEM_PROCESS, .time_ns = time_ns};
        if (field.number == TREE_PROCESS) {
            event.pid = (uint32_t)field_value(field.bytes, TREE_PROCESS_PID);
            event.text = first_text(field.bytes, TREE_PROCESS_COMMAND);
        } else if (field.number == TREE_THREAD) {
            event.kind = SYSTEM_THREAD;
            event.tid = (uint32_t)field_value(field.bytes, TREE_THREAD_TID);
            event.pid = (uint32_t)field_value(field.bytes, TREE_THREAD_PID);
            event.text = field_text(field.bytes, TREE_THREAD_NAME);
        } else {
            continue;
        }
        if (!survey_add(survey, &event, err))
            return false;
    }
    return true;
}

static bool survey_track(struct survey *survey, struct span track, uint64_t time_ns,
                         struct error *err)
{
    struct span process = field_message(track, TRACK_PROCESS);
    struct span thread = field_message(track, TRACK_THREAD);
    struct system_event of_process = {
        SYSTEM_PROCESS, .pid = (uint32_t)field_value(process, PROCESS_PID), .time_ns = time_ns,
        .text = field_text(process, PROCESS_NAME)};
    if (!of_process.text.length)
        of_process.text = first_text(process, PROCESS_COMMAND);
    struct system_event of_thread = {SYSTEM_THREAD,
                                     .tid = (uint32_t)field_value(thread, THREAD_TID),
                                     .pid = (uint32_t)field_value(thread, THREAD_PID),
                                     .time_ns = time_ns, .text = field_text(thread, THREAD_NAME)};
    struct field parent = field_find(track, TRACK_PARENT);
    struct track_description description = {
        .id = field_value(track, TRACK_ID),
        .parent_id = parent.value,
        .has_parent = parent.number,
        .is_apart = field_value(track, TRACK_IS_APART),
        .is_chrome = field_find(track, TRACK_CHROME_THREAD).number,
        .pid = of_thread.pid ? of_thread.pid : of_process.pid,
        .tid = of_thread.tid,
    };
    struct span name = field_text(track, TRACK_NAME);
    return (!process.start || survey_add(survey, &of_process, err)) &&
           (!thread.start || survey_add(survey, &of_thread, err)) &&
           survey_add_track(survey, description,
                            name.length ? name : field_text(track, TRACK_STATIC_NAME), err);
}

static bool add_hints(struct survey *survey, enum hint_kind kind, struct span message,
                      uint32_t number, struct error *err)
{
    struct cursor in = fields_of(message);
    for (struct span package; field_next_of(&in, number, &package);)
        if (!survey_add_hint(survey, kind, package, survey->hints.count, err))
            return false;
    return true;
}

static bool survey_config(struct survey *survey, struct span config, struct error *err)
{
    struct cursor in = fields_of(config);
    for (struct span source; field_next_of(&in, CONFIG_SOURCE, &source);) {
        struct span settings = field_message(source, SOURCE_CONFIG);
        struct span sampling = field_message(field_message(settings, CONFIG_PERF), PERF_SAMPLING);
        if (!add_hints(survey, HINT_CONFIGURED, field_message(settings, CONFIG_FTRACE), FTRACE_APP,
                       err) ||
            !add_hints(survey, HINT_CONFIGURED, field_message(sampling, SAMPLING_SCOPE),
                       SCOPE_TARGET, err))
            return false;
    }
    return true;
}

static bool read_system_info(struct perfetto_packets *packets, struct span info, struct error *err)
{
    struct recording *recording = packets->system->reader->recording;
    struct span release = field_text(field_message(info, SYSTEM_UTSNAME), UTSNAME_RELEASE);
    uint64_t major;
    if (span_to_u64(span_split(&release, '.'), 10, &major)) {
        uint64_t minor = 0;
        struct span rest = span_split(&release, '.');
        span_to_u64(span_split(&rest, '-'), 10, &minor);
        packets->ftrace.has_new_state_bits = major > 4 || (major == 4 && minor >= 14);
    }
    struct span fingerprint = field_text(info, SYSTEM_FINGERPRINT);
    uint64_t api_level = field_value(info, SYSTEM_API_LEVEL);
    return (!fingerprint.length ||
            recording_set_property(recording, span_of("fingerprint"), fingerprint, err)) &&
           (!api_level || recording_set_number(recording, "sdk-version", api_level, err));
}

// The packets that describe the recording, which only the first pass needs.
static bool survey_payload(struct perfetto_packets *packets, struct field payload, uint64_t time_ns,
                           struct error *err)
{
    struct survey *survey = &packets->system->survey;
    switch (payload.number) {
    case PACKET_PROCESS_TREE:
        return survey_process_tree(survey, payload.bytes, time_ns, err);
    case PACKET_CONFIG:
        return survey_config(survey, payload.bytes, err);
    case PACKET_UI_STATE:
        return add_hints(survey, HINT_HIGHLIGHTED, field_message(payload.bytes, UI_HIGHLIGHT),
                         HIGHLIGHT_COMMAND, err);
    case PACKET_SYSTEM:
        return read_system_info(packets, payload.bytes, err);
    case PACKET_SYMBOLS:
        return samples_read_symbols(&packets->samples, payload.bytes, err);
    case PACKET_DEOBFUSCATION:
        return samples_read_deobfuscation(&packets->samples, payload.bytes, err);
    case PACKET_SERVICE_EVENT:
        // Recordings that were joined into one file have a start each.
        if (field_value(payload.bytes, SERVICE_TRACING_STARTED))
            packets->started_ns =
                packets->started_ns ? min_u64(packets->started_ns, time_ns) : time_ns;
        return true;
    default:
        return true;
    }
}

static bool read_track_event(struct system_reader *system, const struct sequence *sequence,
                             struct span message, uint64_t time_ns, struct error *err)
{
    struct field track = sequence->default_track;
    uint64_t type = 0;
    uint64_t name_id = 0;
    struct span name = {0};
    struct cursor in = fields_of(message);
    for (struct field field; field_next(&in, &field);) {
        type = field.number == EVENT_TYPE ? field.value : type;
        track = field.number == EVENT_TRACK ? field : track;
        name = field.number == EVENT_NAME ? field.bytes : name;
        name_id = field.number == EVENT_NAME_ID ? field.value : name_id;
    }
    if (!track.number || (type != TYPE_BEGIN && type != TYPE_END))
        return true;
    struct system_event event = {type == TYPE_BEGIN ? SYSTEM_TRACK_BEGIN : SYSTEM_TRACK_END,
                                 .time_ns = time_ns, .id = track.value};
    if (type == TYPE_BEGIN)
        event.text = name.length ? name : sequence_text(sequence, INTERNED_EVENT_NAMES, name_id);
    return system_reader_add(system, &event, err);
}

static bool read_frame_timeline(struct system_reader *system, struct span message, uint64_t time_ns,
                                struct error *err)
{
    struct cursor in = fields_of(message);
    for (struct field field; field_next(&in, &field);) {
        if (field.number < TIMELINE_EXPECTED || field.number > TIMELINE_END)
            continue;
        struct system_event event = {field.number == TIMELINE_EXPECTED ? SYSTEM_FRAME_EXPECTED
                                     : field.number == TIMELINE_ACTUAL ? SYSTEM_FRAME_ACTUAL
                                                                       : SYSTEM_FRAME_END,
                                     .pid = (uint32_t)field_value(field.bytes, FRAME_PID),
                                     .time_ns = time_ns,
                                     .id = field_value(field.bytes, FRAME_COOKIE),
                                     .value = field_value(field.bytes, FRAME_ID)};
        if (!system_reader_add(system, &event, err))
            return false;
    }
    return true;
}

// The kernel counts its losses since it booted, and Perfetto notes them at the start and the end.
static bool has_kernel_lost_events(struct perfetto_packets *packets, struct span stats)
{
    uint64_t losses = 0;
    struct cursor in = fields_of(stats);
    for (struct span cpu; field_next_of(&in, STATS_CPU, &cpu);)
        losses += field_value(cpu, CPU_OVERRUN) + field_value(cpu, CPU_DROPPED);
    if (field_value(stats, STATS_PHASE) == PHASE_START)
        packets->losses_at_start = losses;
    return losses > packets->losses_at_start;
}

static bool has_buffer_lost_packets(struct span stats)
{
    struct cursor in = fields_of(stats);
    for (struct span buffer; field_next_of(&in, STATS_BUFFER, &buffer);)
        if (field_value(buffer, BUFFER_OVERWRITTEN) || field_value(buffer, BUFFER_DISCARDED) ||
            field_value(buffer, BUFFER_WRITER_LOSS))
            return true;
    return false;
}

static bool read_payload(struct perfetto_packets *packets, const struct sequence *sequence,
                         struct field payload, uint64_t time_ns, struct error *err)
{
    struct system_reader *system = packets->system;
    uint64_t *has_lost = &system->reader->recording->warnings[WARNING_LOST_EVENTS];
    switch (payload.number) {
    case PACKET_FTRACE:
        return ftrace_read_bundle(&packets->ftrace, system, payload.bytes, err);
    case PACKET_TRACK_EVENT:
        return read_track_event(system, sequence, payload.bytes, time_ns, err);
    case PACKET_SAMPLE:
        return samples_read_sample(&packets->samples, system, sequence, payload.bytes, time_ns,
                                   err);
    case PACKET_FRAME_TIMELINE:
        return system->is_surveying || read_frame_timeline(system, payload.bytes, time_ns, err);
    case PACKET_FTRACE_STATS:
        *has_lost |= has_kernel_lost_events(packets, payload.bytes);
        return true;
    case PACKET_BUFFER_STATS:
        *has_lost |= has_buffer_lost_packets(payload.bytes);
        return true;
    default:
        return !system->is_surveying || survey_payload(packets, payload, time_ns, err);
    }
}

static struct sequence *find_sequence(struct perfetto_packets *packets, uint32_t id,
                                      struct error *err)
{
    uint32_t count = (uint32_t)packets->sequences.count;
    const uint32_t *number = id_map_at(&packets->sequence_numbers, id, count, err);
    if (!number ||
        (*number == count &&
         (!limit_check_count(count + 1, packets->system->reader->recording->limits.max_threads,
                             "writers", err) ||
          !array_push(&packets->sequences, err, sequence_empty()))))
        return NULL;
    return &packets->sequences.items[*number];
}

// The names that the reader holds on to count against the limit, like those that it has used.
static bool check_held_names(const struct perfetto_packets *packets, struct error *err)
{
    uint64_t max_bytes = packets->system->reader->recording->limits.max_name_bytes;
    uint64_t bytes = packets->interned_bytes + packets->samples.renamed.bytes.count +
                     packets->samples.real_names.bytes.count;
    return bytes <= max_bytes || error_too_many_name_bytes(err, max_bytes);
}

static bool intern(struct perfetto_packets *packets, struct sequence *sequence, struct span data,
                   struct error *err)
{
    size_t before_bytes = sequence_held_bytes(sequence);
    bool is_interned = sequence_intern(sequence, data, err);
    packets->interned_bytes += sequence_held_bytes(sequence) - before_bytes;
    return is_interned;
}

bool perfetto_packets_add(struct perfetto_packets *packets, const struct perfetto_packet *packet,
                          struct error *err)
{
    struct system_reader *system = packets->system;
    struct sequence *sequence = find_sequence(packets, packet->sequence, err);
    if (!sequence)
        return false;
    // Real files mark each sequence's first packet as following a drop.
    system->reader->recording->warnings[WARNING_LOST_EVENTS] |=
        packet->follows_drop && sequence->has_packets;
    sequence->has_packets = true;
    sequence->is_valid &= !packet->follows_drop;
    if (packet->flags & FLAG_CLEARS_STATE)
        sequence_clear(sequence);
    if (packet->flags & FLAG_NEEDS_STATE && !sequence->is_valid)
        return true;
    if (packet->defaults.start)
        sequence_read_defaults(sequence, packet->defaults);
    if ((packet->interned.start && !intern(packets, sequence, packet->interned, err)) ||
        (packet->snapshot.start &&
         !clocks_read_snapshot(&packets->clocks, &sequence->clocks, packet->snapshot, err)))
        return false;

    uint64_t time_ns = 0;
    if (packet->time.number) {
        struct clock_time time = {packet->clock ? packet->clock : sequence->clock,
                                  packet->time.value};
        time_ns =
            clocks_boot_ns(&packets->clocks, sequence_clocks_advance(&sequence->clocks, time));
    }
    return (!packet->track.start || !system->is_surveying ||
            survey_track(&system->survey, packet->track, time_ns, err)) &&
           read_payload(packets, sequence, packet->payload, time_ns, err) &&
           check_held_names(packets, err);
}
