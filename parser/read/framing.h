// The framing that the streaming and packet layouts share: a header of a fixed size that may hold
// an id and ends with the length of the body.
#pragma once
#include "parser/read/reader.h"

struct packet_shape {
    uint8_t header_bytes;
    uint8_t id_at;
    uint8_t id_bytes;
    uint8_t length_bytes;
};

struct packet {
    uint64_t id;
    uint32_t length;
    struct span body; // Lent until the stream is filled again.
    bool is_cut;      // The file ends inside it, and `body` is what there was.
};

// Moves past the header of the packet at the stream's position, or to the end if that is cut.
MUST_CHECK bool read_packet_header(struct stream *stream, struct packet_shape shape,
                                   struct packet *packet_out, struct error *err);

// Moves past the whole packet.
MUST_CHECK bool read_packet(struct reader *reader, struct packet_shape shape,
                            struct packet *packet_out, struct error *err);
