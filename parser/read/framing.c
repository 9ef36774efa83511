#include "parser/read/framing.h"

bool packet_read_header(struct stream *stream, struct packet_shape shape, struct packet *packet_out,
                        struct error *err)
{
    if (!stream_fill(stream, packet_header_bytes(shape), err))
        return false;
    struct span bytes = cursor_take_up_to(&stream->window, packet_header_bytes(shape));
    struct cursor header = cursor_over(bytes.start, bytes.length);
    cursor_take(&header, shape.kind_bytes, "the kind");
    *packet_out = (struct packet){.id = cursor_wide_number(&header, shape.id_bytes, "the id")};
    packet_out->length = cursor_number(&header, shape.length_bytes, "the length");
    packet_out->is_cut = !cursor_ok(&header);
    return true;
}

bool packet_read(struct reader *reader, struct packet_shape shape, struct packet *packet_out,
                 struct error *err)
{
    struct stream *stream = &reader->stream;
    uint64_t max_bytes = reader->recording->limits.max_name_bytes;
    if (!packet_read_header(stream, shape, packet_out, err) ||
        !stream_fill(stream, min_u64(packet_out->length, max_bytes + 1), err))
        return false;
    packet_out->body = cursor_take_up_to(&stream->window, packet_out->length);
    packet_out->is_cut |= packet_out->body.length < packet_out->length;
    return packet_out->body.length <= max_bytes || error_too_many_name_bytes(err, max_bytes);
}
