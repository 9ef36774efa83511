#include "parser/read/fixed_records.h"

#include "parser/base/units.h"
#include "parser/read/tables.h"

enum { NARROW_BYTES = 9, SINGLE_BYTES = 10, DUAL_BYTES = 14 };

#define RESAVED_ADVICE "It may have been copied or saved as text; pull it again with 'adb pull'."

static bool check_header(unsigned version, size_t record_bytes, bool is_long_enough,
                         struct error *err)
{
    if (version < 1 || version > 3)
        return error_set(
            err, ERROR_DAMAGED, "damaged_header",
            "The binary header is damaged: its version is %u, not 1, 2 or 3. " RESAVED_ADVICE,
            version);
    if (version == 3 && record_bytes != SINGLE_BYTES && record_bytes != DUAL_BYTES)
        return error_set(
            err, ERROR_DAMAGED, "damaged_header",
            "The binary header is damaged: its record size is %zu, not 10 or 14. " RESAVED_ADVICE,
            record_bytes);
    return is_long_enough ||
           error_set(err, ERROR_DAMAGED, "damaged_header",
                     "The binary header is damaged: it puts the first record inside "
                     "itself. " RESAVED_ADVICE);
}

static bool read_header(struct stream *stream, size_t *record_bytes_out, struct error *err)
{
    // The header states its own length in 16 bits.
    if (!stream_fill(stream, UINT16_MAX, err))
        return false;
    struct cursor *in = &stream->window;
    const uint8_t *start = in->at;
    struct span magic = cursor_take_up_to(in, strlen("SLOW"));
    if (memcmp(magic.start, "SLOW", magic.length) != 0)
        return error_set(
            err, ERROR_DAMAGED, "damaged_header",
            "The file is damaged: no binary header follows its text part. " RESAVED_ADVICE);
    unsigned version = cursor_number(in, 2, "the version") & ~(unsigned)STREAMED_VERSION_BITS;
    size_t header_bytes = cursor_number(in, 2, "the offset of the first record");
    cursor_take(in, 8, "the start time");
    *record_bytes_out = version == 3   ? cursor_number(in, 2, "the record size")
                        : version == 2 ? SINGLE_BYTES
                                       : NARROW_BYTES;
    size_t field_bytes = (size_t)(in->at - start);
    if (cursor_ok(in) &&
        !check_header(version, *record_bytes_out, header_bytes >= field_bytes, err))
        return false;
    return cursor_take(in, header_bytes - field_bytes, "the padding") ||
           error_cut_off(err, "binary header");
}

bool fixed_records_init(struct fixed_records *records, struct reader *reader, bool has_packets,
                        struct error *err)
{
    *records = (struct fixed_records){.packet_mark = has_packets ? 0 : NO_INDEX};
    reader->recording->tick_ns = NS_PER_US;
    reader->recording->has_32_bit_times = true;
    return read_header(&reader->stream, &records->record_bytes, err);
}

bool fixed_records_have_both_clocks(const struct fixed_records *records)
{
    return records->record_bytes == DUAL_BYTES;
}

// Decodes up to `max` records, and stops at a thread id of `stop_id`; returns how many. The caller
// has checked that all `max` are in the window. It is inlined for each record size, to keep the
// loop tight.
static inline __attribute__((always_inline)) size_t decode_run(const uint8_t *at, size_t max,
                                                               size_t record_bytes,
                                                               uint32_t stop_id,
                                                               struct event *events_out)
{
    size_t id_bytes = record_bytes == NARROW_BYTES ? 1 : 2;
    size_t count = 0;
    for (; count < max; count++, at += record_bytes) {
        uint32_t thread_id = id_bytes == 1 ? *at : load_u16(at);
        if (thread_id == stop_id)
            break;
        struct event *event = &events_out[count];
        uint32_t word = load_u32(at + id_bytes);
        event->wall = load_u32(at + record_bytes - 4);
        event->cpu = record_bytes == DUAL_BYTES ? load_u32(at + 6) : 0;
        event->method_id = word & ~(uint32_t)ACTION_MASK;
        event->thread_id = thread_id;
        event->action = word & ACTION_MASK;
    }
    return count;
}

static size_t decode_run_of_any_size(struct fixed_records *records, struct reader *reader,
                                     size_t max)
{
    const uint8_t *at = reader->stream.window.at;
    uint32_t stop_id = records->packet_mark;
    struct event *events = reader->events + reader->event_count;
    if (records->record_bytes == DUAL_BYTES)
        return decode_run(at, max, DUAL_BYTES, stop_id, events);
    if (records->record_bytes == SINGLE_BYTES)
        return decode_run(at, max, SINGLE_BYTES, stop_id, events);
    return decode_run(at, max, NARROW_BYTES, stop_id, events);
}

bool fixed_records_decode(struct fixed_records *records, struct reader *reader, struct error *err)
{
    struct stream *stream = &reader->stream;
    size_t whole = stream_left(stream) / records->record_bytes;
    while (whole) {
        size_t max = min_u64(whole, EVENT_BATCH - reader->event_count);
        size_t count = decode_run_of_any_size(records, reader, max);
        cursor_take_up_to(&stream->window, count * records->record_bytes);
        whole = count < max ? 0 : whole - count;
        if (!reader_commit(reader, count, err))
            return false;
    }
    return true;
}
