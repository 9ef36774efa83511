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

// Decodes the whole records of the window, and stops at a thread id of `stop_id`. It is inlined for
// each record size, to keep the loop tight.
static inline __attribute__((always_inline)) bool
decode_window(struct reader *reader, size_t record_bytes, uint32_t stop_id, struct error *err)
{
    const size_t id_bytes = record_bytes == NARROW_BYTES ? 1 : 2;
    struct thread_queues *queues = reader->queues;
    const uint8_t *start = reader->stream.window.at;
    const uint8_t *end = start + stream_left(&reader->stream) / record_bytes * record_bytes;
    const uint8_t *at = start;
    for (; at < end; at += record_bytes) {
        uint32_t thread_id = id_bytes == 1 ? *at : load_u16(at);
        if (thread_id == stop_id)
            break;
        uint32_t word = load_u32(at + id_bytes);
        struct event event = {.wall = load_u32(at + record_bytes - 4),
                              .cpu = record_bytes == DUAL_BYTES ? load_u32(at + 6) : 0,
                              .method_id = word & ~(uint32_t)ACTION_MASK,
                              .thread_id = thread_id,
                              .action = word & ACTION_MASK};
        if (!thread_queues_add(queues, event, err))
            return false;
    }
    cursor_take_up_to(&reader->stream.window, (size_t)(at - start));
    reader->recording->record_count += (size_t)(at - start) / record_bytes;
    return true;
}

bool fixed_records_decode(struct fixed_records *records, struct reader *reader, struct error *err)
{
    if (records->record_bytes == DUAL_BYTES)
        return decode_window(reader, DUAL_BYTES, records->packet_mark, err);
    if (records->record_bytes == SINGLE_BYTES)
        return decode_window(reader, SINGLE_BYTES, records->packet_mark, err);
    return decode_window(reader, NARROW_BYTES, records->packet_mark, err);
}
