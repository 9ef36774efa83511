#include "parser/read/fixed_records.h"

#include "parser/base/units.h"

enum { VERSION_AT = 4, FIRST_RECORD_AT = 6, RECORD_SIZE_AT = 16, STREAMING_BITS = 0xf0 };
enum { NARROW_BYTES = 9, SINGLE_BYTES = 10, DUAL_BYTES = 14, THREAD_IDS = 1 << 16 };

#define RESAVED_ADVICE "It may have been copied or saved as text; pull it again with 'adb pull'."

struct latest_times {
    uint64_t wall_us;
    uint64_t cpu_us;
};

static bool read_record_size(const uint8_t *header, size_t *bytes_out, struct error *err)
{
    unsigned version = load_u16(header + VERSION_AT) & ~(unsigned)STREAMING_BITS;
    if (version < 1 || version > 3)
        return error_set(
            err, ERROR_DAMAGED, "damaged_header",
            "The binary header is damaged: its version is %u, not 1, 2 or 3. " RESAVED_ADVICE,
            load_u16(header + VERSION_AT));
    *bytes_out = version == 1   ? NARROW_BYTES
                 : version == 2 ? SINGLE_BYTES
                                : load_u16(header + RECORD_SIZE_AT);
    if (version == 3 && *bytes_out != SINGLE_BYTES && *bytes_out != DUAL_BYTES)
        return error_set(
            err, ERROR_DAMAGED, "damaged_header",
            "The binary header is damaged: its record size is %zu, not 10 or 14. " RESAVED_ADVICE,
            *bytes_out);
    return true;
}

static bool read_header(struct stream *stream, size_t *record_bytes_out, struct error *err)
{
    uint8_t header[RECORD_SIZE_AT + 2] = {0};
    if (!stream_fill(stream, sizeof header, err))
        return false;
    size_t known = min_u64(stream_left(stream), sizeof header);
    memcpy(header, stream->at, known);
    if (memcmp(header, "SLOW", min_u64(known, 4)) != 0)
        return error_set(
            err, ERROR_DAMAGED, "damaged_header",
            "The file is damaged: no binary header follows its text part. " RESAVED_ADVICE);
    size_t field_bytes = (header[VERSION_AT] & 0x0f) == 3 ? sizeof header : RECORD_SIZE_AT;
    if (known < field_bytes)
        return error_cut_off(err, "binary header");
    if (!read_record_size(header, record_bytes_out, err))
        return false;

    size_t header_bytes = load_u16(header + FIRST_RECORD_AT);
    if (header_bytes < field_bytes)
        return error_set(err, ERROR_DAMAGED, "damaged_header",
                         "The binary header is damaged: it puts the first record inside "
                         "itself. " RESAVED_ADVICE);
    if (!stream_fill(stream, header_bytes, err))
        return false;
    if (stream_left(stream) < header_bytes)
        return error_cut_off(err, "binary header");
    stream->at += header_bytes;
    return true;
}

bool fixed_records_init(struct fixed_records *records, struct reader *reader, struct error *err)
{
    *records = (struct fixed_records){0};
    reader->recording->tick_ns = NS_PER_US;
    if (!read_header(&reader->stream, &records->record_bytes, err))
        return false;
    records->latest = allocate(THREAD_IDS, sizeof *records->latest, err);
    return records->latest != NULL;
}

void fixed_records_deinit(struct fixed_records *records)
{
    free(records->latest);
}

bool fixed_records_have_both_clocks(const struct fixed_records *records)
{
    return records->record_bytes == DUAL_BYTES;
}

// Continues a 32-bit time in 64 bits. A fall of more than half its range is a wrap.
static inline uint64_t unwrap(uint32_t time_us, uint64_t *latest_us, uint64_t *wraps)
{
    uint64_t latest = *latest_us;
    uint64_t time = (latest & ~(uint64_t)UINT32_MAX) | time_us;
    if (UNLIKELY(time < latest)) {
        if (latest - time <= UINT64_C(1) << 31)
            return time;
        time += UINT64_C(1) << 32;
        ++*wraps;
    }
    return *latest_us = time;
}

// Decodes up to `max` records, and stops at a thread id of `stop_id`; returns how many. Inlined for
// each record size, so that the loop has no choices left to make.
static inline __attribute__((always_inline)) size_t
decode_run(const uint8_t *at, size_t max, size_t record_bytes, uint32_t stop_id,
           struct latest_times *latest, uint64_t *wraps, struct event *events_out)
{
    size_t id_bytes = record_bytes == NARROW_BYTES ? 1 : 2;
    size_t count = 0;
    for (; count < max; count++, at += record_bytes) {
        uint32_t thread_id = id_bytes == 1 ? *at : load_u16(at);
        if (thread_id == stop_id)
            break;
        struct latest_times *times = &latest[thread_id];
        struct event *event = &events_out[count];
        uint32_t word = load_u32(at + id_bytes);
        event->wall = unwrap(load_u32(at + record_bytes - 4), &times->wall_us, wraps);
        event->cpu =
            record_bytes == DUAL_BYTES ? unwrap(load_u32(at + 6), &times->cpu_us, wraps) : 0;
        event->method_id = word & ~(uint32_t)ACTION_MASK;
        event->thread_id = thread_id;
        event->action = word & ACTION_MASK;
    }
    return count;
}

static size_t decode_run_of_any_size(struct fixed_records *records, struct reader *reader,
                                     size_t max)
{
    const uint8_t *at = reader->stream.at;
    uint32_t stop_id = reader->recording->layout == LAYOUT_STREAMING ? 0 : NONE;
    uint64_t *wraps = &reader->recording->warnings[WARNING_CLOCK_WRAPPED];
    struct event *events = reader->events + reader->event_count;
    if (records->record_bytes == DUAL_BYTES)
        return decode_run(at, max, DUAL_BYTES, stop_id, records->latest, wraps, events);
    if (records->record_bytes == SINGLE_BYTES)
        return decode_run(at, max, SINGLE_BYTES, stop_id, records->latest, wraps, events);
    return decode_run(at, max, NARROW_BYTES, stop_id, records->latest, wraps, events);
}

bool fixed_records_decode(struct fixed_records *records, struct reader *reader, struct error *err)
{
    struct stream *stream = &reader->stream;
    size_t whole = stream_left(stream) / records->record_bytes;
    while (whole) {
        size_t max = min_u64(whole, EVENT_BATCH - reader->event_count);
        size_t count = decode_run_of_any_size(records, reader, max);
        stream->at += count * records->record_bytes;
        whole = count < max ? 0 : whole - count;
        if (!reader_commit(reader, count, err))
            return false;
    }
    return true;
}
