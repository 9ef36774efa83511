// A stream over compressed data that lies inside another stream, such as a zip's member.
#pragma once
#include "parser/read/stream.h"

#include <zlib.h>
#include <zstd.h>

enum packing { PACKED_ZLIB, PACKED_DEFLATE, PACKED_ZSTD, PACKED_STORED };

// All zeros is an unused one. It must not move once in use.
struct embedded {
    struct stream stream; // The unpacked bytes. It cannot be restarted.
    // What was unpacked until then is delivered. Both are known once the stream is exhausted.
    bool was_cut;
    bool was_damaged;

    struct stream *outer;
    enum packing packing;
    uint64_t stored_bytes_left;
    bool has_ended;
    uint64_t unpacked_bytes; // Of all the data that it has been used for.
    uint64_t max_unpacked_bytes;
    z_stream inflater;
    ZSTD_DCtx *zstd;
};

// Starts on the data at the position of `outer`, and leaves `outer` after it once `stream` is
// exhausted. It may be called again for further data. `stored_bytes` is for PACKED_STORED only.
MUST_CHECK bool embedded_start(struct embedded *embedded, struct stream *outer,
                               enum packing packing, uint64_t stored_bytes,
                               uint64_t max_unpacked_bytes, struct error *err);
void embedded_deinit(struct embedded *embedded);
