// A stream over a file's content, whether or not it is gzipped.
#pragma once
#include "parser/read/gzip.h"
#include "parser/read/read_ahead.h"

// A download can gzip a file that was gzipped already.
enum { MAX_GZIP_LAYERS = 3 };

// It must not move once in use. A zeroed one may be passed to gzip_layers_deinit() too.
struct gzip_layers {
    struct gzip_input items[MAX_GZIP_LAYERS];
    size_t count;
    struct read_ahead ahead; // Of the last layer, so that all are unpacked on a second thread.
};

// Inserts gzip decoders between `stream`, which is at its start, and its input until the data is no
// longer gzip. Afterwards its window holds the first `peek_bytes` of the content, or all of it.
MUST_CHECK bool gzip_layers_init(struct gzip_layers *layers, struct stream *stream,
                                 size_t peek_bytes, uint64_t max_unpacked_bytes, struct error *err);
void gzip_layers_deinit(struct gzip_layers *layers);

// Both are known once the stream has been read to its end.
bool gzip_layers_were_cut(const struct gzip_layers *layers);
bool gzip_layers_have_trailing_bytes(const struct gzip_layers *layers);

// The most that any layer has unpacked so far. Nothing more can be read afterwards.
uint64_t gzip_layers_finish(struct gzip_layers *layers);
