#include "parser/read/framing.h"

static uint64_t load_bytes(const uint8_t *bytes, size_t count)
{
    uint64_t value = 0;
    memcpy(&value, bytes, count);
    return value;
}

bool read_packet_header(struct stream *stream, struct packet_shape shape, struct packet *packet_out,
                        struct error *err)
{
    if (!stream_fill(stream, shape.header_bytes, err))
        return false;
    *packet_out =
        (struct packet){.body = span_of(""), .is_cut = stream_left(stream) < shape.header_bytes};
    if (packet_out->is_cut) {
        stream->at = stream->end;
        return true;
    }
    packet_out->id = load_bytes(stream->at + shape.id_at, shape.id_bytes);
    stream->at += shape.header_bytes;
    packet_out->length = (uint32_t)load_bytes(stream->at - shape.length_bytes, shape.length_bytes);
    return true;
}

bool read_packet(struct reader *reader, struct packet_shape shape, struct packet *packet_out,
                 struct error *err)
{
    struct stream *stream = &reader->stream;
    uint64_t max_bytes = reader->recording->limits.max_name_bytes;
    if (!read_packet_header(stream, shape, packet_out, err) ||
        !stream_fill(stream, min_u64(packet_out->length, max_bytes + 1), err))
        return false;
    size_t length = min_u64(packet_out->length, stream_left(stream));
    if (length > max_bytes)
        return error_too_many_name_bytes(err, max_bytes);
    packet_out->body = (struct span){(const char *)stream->at, length};
    packet_out->is_cut |= length < packet_out->length;
    stream->at += length;
    return true;
}
