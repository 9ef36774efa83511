// The framing that several formats share: a header of a fixed size, which holds the packet's kind,
// an id and the length of the body, in that order. The first two may be absent.
#pragma once
#include "parser/read/reader.h"

struct packet_shape {
    uint8_t kind_bytes;
    uint8_t id_bytes;
    uint8_t length_bytes;
};

static inline size_t packet_header_bytes(struct packet_shape shape)
{
    return (size_t)shape.kind_bytes + shape.id_bytes + shape.length_bytes;
}

struct packet {
    uint64_t id;
    uint32_t length;
    struct span body; // Valid until the stream is filled again.
    bool is_cut;      // The file ends inside it, and `body` is what there was.
};

// Moves past the header of the packet at the stream's position, or to the end if that is cut.
MUST_CHECK bool packet_read_header(struct stream *stream, struct packet_shape shape,
                                   struct packet *packet_out, struct error *err);

// Moves past the whole packet.
MUST_CHECK bool packet_read(struct reader *reader, struct packet_shape shape,
                            struct packet *packet_out, struct error *err);
