// ART's packet layout (Android 16 and 17): names and blocks of records in any order, then a
// summary.
#include "parser/read/framing.h"
#include "parser/read/packet_records.h"
#include "parser/read/tables.h"

#include <inttypes.h>

enum { HEADER_BYTES = 32, VERSION_AT = 4, FIRST_TICK_AT = 14, TICK_RATE_AT = 22 };
enum { KIND_THREAD, KIND_METHOD, KIND_BLOCK, KIND_SUMMARY };

// Android 16 encodes into a buffer of this size, and holds this many words of records per thread.
enum { ANDROID16_BUFFER_BYTES = 3 << 20, ANDROID16_THREAD_WORDS = 512 << 10 };

static const struct packet_shape shapes[] = {
    [KIND_THREAD] = {.header_bytes = 7, .id_at = 1, .id_bytes = 4, .length_bytes = 2},
    [KIND_METHOD] = {.header_bytes = 11, .id_at = 1, .id_bytes = 8, .length_bytes = 2},
    // The record count in this header is ignored: Android 16 cuts it to 16 bits.
    [KIND_BLOCK] = {.header_bytes = 12, .id_at = 1, .id_bytes = 4, .length_bytes = 4},
    [KIND_SUMMARY] = {.header_bytes = 3, .length_bytes = 2},
};

struct packets {
    struct reader *reader;
    struct packet_dialect dialect;
    bool is_streamed;
    struct packet_sums sums;
    bool may_continue; // The next block goes on from `sums`, if it is of the same thread.
    uint32_t thread_id;
    bool ended;
};

static bool error_other_dialect(struct error *err, const char *what, uint64_t offset)
{
    return error_set(err, ERROR_DAMAGED, "unknown_dialect",
                     "%s at byte %" PRIu64 ": the file is damaged, or in a packet dialect of 2024, "
                     "which artflame does not read. Record it again on a released Android version.",
                     what, offset);
}

// Decodes the one record at the end of a block or of the file, from a padded copy.
static long decode_near_end(struct packets *packets, size_t left, size_t *used_out)
{
    struct reader *reader = packets->reader;
    uint8_t padded[2 * MAX_PACKET_RECORD_BYTES] = {0};
    memcpy(padded, reader->stream.at, left);
    const uint8_t *at = padded;
    long count = decode_packet_records(&packets->dialect, &packets->sums, packets->thread_id, &at,
                                       padded + 1, 1, reader->events + reader->event_count);
    *used_out = (size_t)(at - padded);
    return count;
}

// Decodes some of the next `left` bytes, which are in the window. `*used_out` is more than `left`
// if they end inside a record.
static long decode_some(struct packets *packets, size_t left, size_t *used_out)
{
    struct reader *reader = packets->reader;
    if (left < MAX_PACKET_RECORD_BYTES)
        return decode_near_end(packets, left, used_out);
    const uint8_t *at = reader->stream.at;
    long count = decode_packet_records(&packets->dialect, &packets->sums, packets->thread_id, &at,
                                       at + left - MAX_PACKET_RECORD_BYTES + 1,
                                       EVENT_BATCH - reader->event_count,
                                       reader->events + reader->event_count);
    *used_out = (size_t)(at - reader->stream.at);
    return count;
}

static bool take_records(struct packets *packets, size_t block_left, struct error *err)
{
    struct stream *stream = &packets->reader->stream;
    while (block_left) {
        if (!stream_fill(stream, MAX_PACKET_RECORD_BYTES, err))
            return false;
        size_t left = min_u64(block_left, stream_left(stream));
        size_t used;
        long count = decode_some(packets, left, &used);
        if (count >= 0 && used > left && left < block_left) {
            packets->ended = true; // The file is cut here, and keeps its whole records.
            return true;
        }
        if (count < 0 || used > left)
            return error_other_dialect(err, "A block of records does not decode",
                                       stream_offset(stream));
        stream->at += used;
        block_left -= used;
        if (!reader_commit(packets->reader, (size_t)count, err))
            return false;
    }
    return true;
}

// When its buffer has no room for another record, Android 16 streams it out and goes on in a new
// block without starting its differences afresh.
static bool filled_android16_buffer(const struct packets *packets, uint32_t block_bytes)
{
    uint64_t used = (uint64_t)block_bytes + shapes[KIND_BLOCK].header_bytes;
    unsigned room_wanted = packets->dialect.has_both_clocks ? 30 : 20;
    return packets->is_streamed && !packets->dialect.ticks_per_second &&
           used <= ANDROID16_BUFFER_BYTES && ANDROID16_BUFFER_BYTES - used < room_wanted;
}

static bool take_block(struct packets *packets, struct error *err)
{
    struct packet block;
    if (!read_packet_header(&packets->reader->stream, shapes[KIND_BLOCK], &block, err))
        return false;
    if (!packets->may_continue || block.id != packets->thread_id)
        packets->sums = (struct packet_sums){0};
    packets->thread_id = (uint32_t)block.id;
    packets->may_continue = filled_android16_buffer(packets, block.length);
    return take_records(packets, block.length, err);
}

static bool take_text_packet(struct packets *packets, uint8_t kind, struct error *err)
{
    struct recording *recording = packets->reader->recording;
    uint64_t offset = stream_offset(&packets->reader->stream);
    struct packet packet;
    if (!read_packet(packets->reader, shapes[kind], &packet, err))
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

static bool take_packet(struct packets *packets, struct error *err)
{
    struct stream *stream = &packets->reader->stream;
    if (!stream_fill(stream, 1, err))
        return false;
    if (!stream_left(stream) || *stream->at > KIND_SUMMARY) {
        packets->reader->recording->warnings[WARNING_UNKNOWN_PACKET] = stream_left(stream) > 0;
        packets->ended = true;
        return true;
    }
    return *stream->at == KIND_BLOCK ? take_block(packets, err)
                                     : take_text_packet(packets, *stream->at, err);
}

bool read_packets(struct reader *reader, struct error *err)
{
    struct stream *stream = &reader->stream;
    struct recording *recording = reader->recording;
    if (!stream_fill(stream, HEADER_BYTES, err))
        return false;
    if (stream_left(stream) < HEADER_BYTES)
        return error_cut_off(err, "header");
    struct packets packets = {
        .reader = reader,
        .dialect = {.has_both_clocks = (stream->at[VERSION_AT] & 0x0f) == 5,
                    .first_tick = load_u64(stream->at + FIRST_TICK_AT),
                    .ticks_per_second = load_u64(stream->at + TICK_RATE_AT)},
        .is_streamed = stream->at[VERSION_AT] & 0xf0,
    };
    stream->at += HEADER_BYTES;

    recording->warnings[WARNING_TRUNCATED] = 1; // Until the summary.
    while (!packets.ended)
        if (!take_packet(&packets, err))
            return false;

    bool has_both = packets.dialect.has_both_clocks;
    settle_clocks(recording, has_both);
    if (!has_both && packets.dialect.ticks_per_second == 1) {
        recording->has_wall = false;
        recording->has_cpu = true;
    }
    if (!packets.is_streamed && !packets.dialect.ticks_per_second)
        recording->silent_stop_records = ANDROID16_THREAD_WORDS / (has_both ? 3U : 2U);
    return true;
}
