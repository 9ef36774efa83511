// ART's streaming layout: fixed-size records mixed with packets of names, then a summary.
#include "parser/read/fixed_records.h"
#include "parser/read/framing.h"
#include "parser/read/tables.h"

// A packet starts with a thread id of zero and then its kind.
enum { KIND_METHOD = 1, KIND_THREAD = 2, KIND_SUMMARY = 3 };

static const struct packet_shape shapes[] = {
    [KIND_METHOD] = {.kind_bytes = 3, .length_bytes = 2},
    [KIND_THREAD] = {.kind_bytes = 3, .id_bytes = 2, .length_bytes = 2},
    [KIND_SUMMARY] = {.kind_bytes = 3, .length_bytes = 4},
};

static bool take_packet(struct reader *reader, uint32_t kind, bool *ended_out, struct error *err)
{
    struct recording *recording = reader->recording;
    *ended_out = true;
    if (kind < KIND_METHOD || kind > KIND_SUMMARY) {
        recording->warnings[WARNING_UNKNOWN_PACKET] = 1;
        return true;
    }
    struct packet packet;
    if (!packet_read(reader, shapes[kind], &packet, err))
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

static bool read_streaming(struct reader *reader, struct error *err)
{
    struct stream *stream = &reader->stream;
    struct fixed_records records;
    if (!fixed_records_init(&records, reader, true, err))
        return false;

    reader->recording->warnings[WARNING_TRUNCATED] = 1; // Until the summary.
    for (bool ended = false; !ended;) {
        if (!fixed_records_decode(&records, reader, err) ||
            !stream_fill(stream, records.record_bytes, err))
            return false;
        struct cursor ahead = stream->window;
        uint32_t thread_id = cursor_number(&ahead, 2, "a thread id");
        uint32_t kind = cursor_number(&ahead, 1, "a packet's kind");
        if (cursor_ok(&ahead) && thread_id == 0) {
            if (!take_packet(reader, kind, &ended, err))
                return false;
        } else {
            ended = stream_left(stream) < records.record_bytes;
        }
    }
    set_recording_clocks(reader->recording, fixed_records_have_both_clocks(&records));
    return find_whole_thread_ids(reader->recording, err);
}

static bool detect_streaming(struct span start)
{
    uint32_t version = binary_header_version(start);
    return version == (STREAMED_VERSION_BITS | 2) || version == (STREAMED_VERSION_BITS | 3);
}

const struct trace_format streaming_format = {
    .name = "streaming", .detect = detect_streaming, .read = read_streaming};
