// A stream over a file's content, whether or not it is gzipped.
#pragma once
#include "parser/read/gzip.h"

// A download can gzip a file that was gzipped already.
enum { MAX_GZIP_LAYERS = 3 };

// It must not move once in use. A zeroed one may be passed to gzip_layers_deinit() too.
struct gzip_layers {
    struct gzip_input items[MAX_GZIP_LAYERS];
    size_t count;
};

// Puts a layer under `stream`, which is at its start, for as long as what it reads is gzip data.
// Afterwards its window holds the first `peek_bytes` of the content, or all of it.
MUST_CHECK bool gzip_layers_init(struct gzip_layers *layers, struct stream *stream,
                                 size_t peek_bytes, uint64_t max_unpacked_bytes, struct error *err);
void gzip_layers_deinit(struct gzip_layers *layers);

// Both are known once the stream has been read to its end.
bool was_gzip_cut(const struct gzip_layers *layers);
bool has_bytes_after_gzip(const struct gzip_layers *layers);
