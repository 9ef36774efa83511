// ART's packet layout (Android 16 and 17): names and blocks of records in any order, then a
// summary.
#include "parser/read/framing.h"
#include "parser/read/packet_dialects.h"
#include "parser/read/packet_records.h"
#include "parser/read/tables.h"

#include <inttypes.h>

enum { HEADER_BYTES = 32, ONE_CLOCK_VERSION = 4, TWO_CLOCKS_VERSION = 5 };
enum { KIND_THREAD, KIND_METHOD, KIND_BLOCK, KIND_SUMMARY };

// Android 16 encodes into a buffer of this size.
enum { ANDROID16_BUFFER_BYTES = 3 << 20 };

static const struct packet_shape shapes[] = {
    [KIND_THREAD] = {.kind_bytes = 1, .id_bytes = 4, .length_bytes = 2},
    [KIND_METHOD] = {.kind_bytes = 1, .id_bytes = 8, .length_bytes = 2},
    // The thread's id and then a record count, which Android 16 cuts to 16 bits. A block is
    // therefore decoded by its length.
    [KIND_BLOCK] = {.kind_bytes = 1, .id_bytes = 7, .length_bytes = 4},
    [KIND_SUMMARY] = {.kind_bytes = 1, .length_bytes = 2},
};

struct packets {
    struct reader *reader;
    struct packet_dialect dialect;
    bool is_streamed;
    struct packet_sums sums;
    bool may_continue; // The next block goes on from `sums`, if it is of the same thread.
    uint32_t thread_id;
    bool ended;
    bool has_short_block; // A whole block holds fewer records than its header states.
    bool has_long_block;  // Or more.
    struct dialect_signs signs;
    struct tick_survey *survey; // In a trial reading, it takes the events. Otherwise NULL.
};

static bool error_other_dialect(struct error *err, const char *what, uint64_t offset)
{
    return error_set(err, ERROR_DAMAGED, "unknown_dialect",
                     "%s at byte %" PRIu64 ": the file is damaged, or in a packet dialect from a "
                     "development build of ART, such as those of 2024, "
                     "which artflame does not read. Record it again on a released Android version.",
                     what, offset);
}

static bool take_events(struct packets *packets, const struct event *events, size_t count,
                        struct error *err)
{
    struct thread_queues *queues = packets->reader->queues;
    dialect_signs_add(&packets->signs, events, count);
    packets->reader->recording->record_count += count;
    if (packets->survey) {
        tick_survey_add(packets->survey, events, count);
        return true;
    }
    for (size_t i = 0; i < count; i++)
        if (!thread_queues_add(queues, events[i], err))
            return false;
    return true;
}

static bool take_records(struct packets *packets, size_t block_left, struct error *err)
{
    enum { EVENT_BATCH = 512 }; // They stay in the processor's first cache.
    struct stream *stream = &packets->reader->stream;
    while (block_left && !packets->ended) {
        if (!stream_fill(stream, MAX_PACKET_RECORD_BYTES + 1, err))
            return false;
        size_t available = min_u64(block_left, stream_left(stream));
        bool is_partial = available < block_left;
        // A record that may reach past the window waits until the window has moved on.
        size_t spare_bytes = is_partial && !stream->exhausted ? MAX_PACKET_RECORD_BYTES : 0;
        struct cursor in = cursor_over(stream->window.at, available);
        struct event events[EVENT_BATCH];
        size_t count = packet_records_decode(&packets->dialect, &packets->sums, packets->thread_id,
                                             &in, spare_bytes, EVENT_BATCH, events);
        block_left -= cursor_take_up_to(&stream->window, available - cursor_left(&in)).length;
        // A file that is cut inside the block keeps its whole records.
        packets->ended = is_partial && stream->exhausted && !cursor_left(&in);
        if (!cursor_ok(&in) && !packets->ended)
            return error_other_dialect(err, "A block of records does not decode",
                                       stream_offset(stream));
        if (!take_events(packets, events, count, err))
            return false;
    }
    return true;
}

// When its buffer cannot hold another record, Android 16 streams it out and starts a new block, but
// does not reset the deltas to zero. So does the rateless dialect, which marks no file as streamed.
static bool filled_android16_buffer(const struct packets *packets, uint32_t block_bytes)
{
    uint64_t used = (uint64_t)block_bytes + packet_header_bytes(shapes[KIND_BLOCK]);
    unsigned longest_record_bytes = packets->dialect.has_both_clocks ? 30 : 20;
    bool has_quirk = packets->dialect.is_rateless ||
                     (packets->is_streamed && !packets->dialect.ticks_per_second);
    return has_quirk && used <= ANDROID16_BUFFER_BYTES &&
           ANDROID16_BUFFER_BYTES - used < longest_record_bytes;
}

static bool take_block(struct packets *packets, struct error *err)
{
    struct packet block;
    if (!packet_read_header(&packets->reader->stream, shapes[KIND_BLOCK], &block, err))
        return false;
    packets->ended = block.is_cut;
    bool continues = packets->may_continue && (uint32_t)block.id == packets->thread_id;
    if (!continues)
        packets->sums = (struct packet_sums){0};
    packets->thread_id = (uint32_t)block.id;
    packets->may_continue = filled_android16_buffer(packets, block.length);
    uint64_t count_before = packets->reader->recording->record_count;
    if (!take_records(packets, block.length, err))
        return false;
    uint64_t count = packets->reader->recording->record_count - count_before;
    packets->has_short_block |= !continues && !packets->ended && count < block.id >> 32;
    packets->has_long_block |= !packets->ended && count > block.id >> 32;
    return true;
}

static bool take_text_packet(struct packets *packets, uint32_t kind, struct error *err)
{
    struct recording *recording = packets->reader->recording;
    uint64_t offset = stream_offset(&packets->reader->stream);
    struct packet packet;
    if (!packet_read(packets->reader, shapes[kind], &packet, err))
        return false;
    if (kind == KIND_METHOD && memchr(packet.body.start, '\0', packet.body.length))
        return error_other_dialect(err, "A method's name holds a zero byte", offset);
    packets->ended = packet.is_cut || kind == KIND_SUMMARY;
    if (packet.is_cut)
        return true;
    if (kind == KIND_THREAD)
        return recording_name_thread(recording, (uint32_t)packet.id, packet.body, err);
    if (kind == KIND_METHOD)
        return read_method_columns(recording, packet.id, packet.body, err);
    recording->warnings[WARNING_TRUNCATED] = 0;
    return read_text_part(recording, packet.body, err);
}

// The kind of the next packet, without moving; NO_INDEX at the end of the file.
static bool peek_kind(struct stream *stream, uint32_t *kind_out, struct error *err)
{
    if (!stream_fill(stream, 1, err))
        return false;
    *kind_out = stream_left(stream) ? *stream->window.at : NO_INDEX;
    return true;
}

static bool take_packet(struct packets *packets, struct error *err)
{
    uint32_t kind;
    if (!peek_kind(&packets->reader->stream, &kind, err))
        return false;
    if (kind > KIND_SUMMARY) {
        packets->reader->recording->warnings[WARNING_UNKNOWN_PACKET] = kind != NO_INDEX;
        packets->ended = true;
        return true;
    }
    return kind == KIND_BLOCK ? take_block(packets, err) : take_text_packet(packets, kind, err);
}

// Takes the names that come before the first block.
static bool take_leading_names(struct packets *packets, struct error *err)
{
    for (uint32_t kind; !packets->ended;) {
        if (!peek_kind(&packets->reader->stream, &kind, err))
            return false;
        if (kind == KIND_BLOCK)
            break;
        if (!take_packet(packets, err))
            return false;
    }
    return true;
}

enum verdict { VERDICT_OPEN, VERDICT_ANDROID16, VERDICT_RATELESS };

// Reads on as the rateless dialect, unless that proves wrong. Its exits have a field less than
// Android 16's, so the record count of the first whole block with an exit tells them apart.
static bool run_survey(struct packets *packets, enum verdict *verdict_out, struct error *err)
{
    enum verdict verdict = VERDICT_OPEN;
    while (!packets->ended && verdict != VERDICT_ANDROID16) {
        bool is_damaged = !take_packet(packets, err);
        if (is_damaged && strcmp(err->code, "unknown_dialect") != 0)
            return false;
        if (verdict == VERDICT_OPEN &&
            (is_damaged || packets->has_short_block || packets->has_long_block))
            verdict = VERDICT_ANDROID16;
        else if (is_damaged)
            return false;
        else if (packets->survey->exits && !packets->ended)
            verdict = VERDICT_RATELESS;
    }
    *verdict_out = verdict;
    return true;
}

// Runs `trial` into `survey` and `surveyed`, and leaves the reader as it was.
static bool survey_the_rest(struct packets trial, struct tick_survey *survey,
                            struct recording *surveyed, enum verdict *verdict_out,
                            struct error *err)
{
    struct reader *reader = trial.reader;
    struct recording *recording = reader->recording;
    uint64_t offset = stream_offset(&reader->stream);
    reader->recording = surveyed;
    trial.survey = survey;
    bool was_read = run_survey(&trial, verdict_out, err);
    reader->recording = recording;
    return was_read && stream_return_to(&reader->stream, offset, err);
}

// A header without a tick rate leaves the dialect open. The stream is at the first block.
static bool choose_dialect(struct packets *packets, struct error *err)
{
    struct stream *stream = &packets->reader->stream;
    struct recording *recording = packets->reader->recording;
    size_t header_bytes = packet_header_bytes(shapes[KIND_BLOCK]);
    if (!stream_fill(stream, header_bytes + MAX_PACKET_RECORD_BYTES, err))
        return false;
    struct span records =
        span_after(cursor_peek(&stream->window), min_u64(header_bytes, stream_left(stream)));
    struct packets trial = *packets;
    trial.dialect.is_rateless = true;
    trial.dialect.ticks_per_second = UNSCALED_TICKS;
    bool fits_android16 = dialect_starts_with_named_call(packets->dialect, records, recording);
    bool fits_rateless = dialect_starts_with_named_call(trial.dialect, records, recording);
    if (fits_android16 && !fits_rateless)
        return true;

    struct tick_survey survey = {0};
    CLEANUP(recording_deinit)
    struct recording surveyed = {.limits = recording->limits, .tick_ns = 1};
    enum verdict verdict;
    if (!survey_the_rest(trial, &survey, &surveyed, &verdict, err))
        return false;
    bool looks_rateless =
        (fits_rateless && !fits_android16) || *recording_property(&surveyed, "is_streaming");
    if (verdict == VERDICT_ANDROID16 || !survey.records ||
        (verdict == VERDICT_OPEN && !looks_rateless))
        return true;
    return dialect_complete_rateless(&packets->dialect, &survey, &surveyed, recording, err);
}

static bool take_packets(struct packets *packets, struct error *err)
{
    struct recording *recording = packets->reader->recording;
    recording->warnings[WARNING_TRUNCATED] = 1; // Until the summary.
    if (!take_leading_names(packets, err) ||
        (!packets->ended && !packets->dialect.ticks_per_second && !choose_dialect(packets, err)))
        return false;
    while (!packets->ended)
        if (!take_packet(packets, err))
            return false;
    if (packets->dialect.ticks_per_second)
        return true;
    dialect_find_time_unit(&packets->signs, recording);
    return !packets->has_short_block || !*recording_property(recording, "is_streaming") ||
           error_other_dialect(err, "The records do not fit the summary that ends",
                               stream_offset(&packets->reader->stream));
}

static bool read_header(struct packets *packets, struct error *err)
{
    struct cursor header = cursor_part(&packets->reader->stream.window, HEADER_BYTES, "the header");
    cursor_take(&header, strlen("SLOW"), "the magic number");
    uint32_t version = cursor_number(&header, 2, "the version");
    packets->dialect.start_ns = cursor_wide_number(&header, 8, "the start time");
    packets->is_streamed = version & STREAMED_VERSION_BITS;
    packets->dialect.has_both_clocks =
        (version & ~(uint32_t)STREAMED_VERSION_BITS) == TWO_CLOCKS_VERSION;
    packets->dialect.first_tick = cursor_wide_number(&header, 8, "the first tick");
    packets->dialect.ticks_per_second = cursor_wide_number(&header, 8, "the tick rate");
    return cursor_ok(&header) || error_cut_off(err, "header");
}

static bool read_packets(struct reader *reader, struct error *err)
{
    struct recording *recording = reader->recording;
    struct packets packets = {.reader = reader};
    if (!read_header(&packets, err) || !take_packets(&packets, err))
        return false;

    const struct packet_dialect *dialect = &packets.dialect;
    set_recording_clocks(recording, dialect->has_both_clocks);
    bool has_cpu_ticks = !dialect->has_both_clocks && dialect->ticks_per_second == UNSCALED_TICKS &&
                         dialect->kept_times == KEEP_ALL_TIMES;
    if (has_cpu_ticks || dialect->kept_times == KEEP_CPU_TIMES) {
        recording->has_wall = false;
        recording->has_cpu = true;
    }
    // Its time starts at the first record, which is some unknown time into the stated length.
    if (dialect->is_rateless)
        recording->stated_duration_ns = 0;
    recording->may_stop_silently = !packets.is_streamed && !dialect->ticks_per_second;
    return true;
}

static bool detect_packets(struct span start)
{
    uint32_t version = binary_header_version(start);
    if ((version & STREAMED_VERSION_BITS) == STREAMED_VERSION_BITS)
        version -= STREAMED_VERSION_BITS;
    return version == ONE_CLOCK_VERSION || version == TWO_CLOCKS_VERSION;
}

const struct trace_format packets_format = {
    .name = "packets", .detect = detect_packets, .read = read_packets};
