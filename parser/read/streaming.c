// ART's streaming layout: fixed-size records mixed with packets of names, then a summary.
#include "parser/read/fixed_records.h"
#include "parser/read/framing.h"
#include "parser/read/tables.h"

// A packet starts with a thread id of zero and then its kind.
enum { KIND_AT = 2, KIND_METHOD = 1, KIND_THREAD = 2, KIND_SUMMARY = 3 };

static const struct packet_shape shapes[] = {
    [KIND_METHOD] = {.header_bytes = 5, .length_bytes = 2},
    [KIND_THREAD] = {.header_bytes = 7, .id_at = 3, .id_bytes = 2, .length_bytes = 2},
    [KIND_SUMMARY] = {.header_bytes = 7, .length_bytes = 4},
};

static bool take_packet(struct reader *reader, bool *ended_out, struct error *err)
{
    struct recording *recording = reader->recording;
    uint8_t kind = reader->stream.at[KIND_AT];
    *ended_out = true;
    if (kind < KIND_METHOD || kind > KIND_SUMMARY) {
        recording->warnings[WARNING_UNKNOWN_PACKET] = 1;
        return true;
    }
    struct packet packet;
    if (!read_packet(reader, shapes[kind], &packet, err))
        return false;
    if (packet.is_cut)
        return true;
    if (kind == KIND_SUMMARY) {
        recording->warnings[WARNING_TRUNCATED] = 0;
        return read_text_part(recording, packet.body, err);
    }
    *ended_out = false;
    return kind == KIND_METHOD
               ? read_method_line(recording, packet.body, err)
               : recording_name_thread(recording, (uint32_t)packet.id, packet.body, err);
}

bool read_streaming(struct reader *reader, struct error *err)
{
    struct stream *stream = &reader->stream;
    CLEANUP(fixed_records_deinit) struct fixed_records records = {0};
    if (!fixed_records_init(&records, reader, err))
        return false;

    reader->recording->warnings[WARNING_TRUNCATED] = 1; // Until the summary.
    for (bool ended = false; !ended;) {
        if (!fixed_records_decode(&records, reader, err) ||
            !stream_fill(stream, records.record_bytes, err))
            return false;
        if (stream_left(stream) > KIND_AT && load_u16(stream->at) == 0) {
            if (!take_packet(reader, &ended, err))
                return false;
        } else {
            ended = stream_left(stream) < records.record_bytes;
        }
    }
    settle_clocks(reader->recording, fixed_records_have_both_clocks(&records));
    return true;
}
