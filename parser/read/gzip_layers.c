#include "parser/read/gzip_layers.h"

bool gzip_layers_init(struct gzip_layers *layers, struct stream *stream, size_t peek_bytes,
                      uint64_t max_unpacked_bytes, struct error *err)
{
    layers->count = 0;
    while (stream_fill(stream, peek_bytes, err)) {
        if (!starts_as_gzip(stream))
            return true;
        if (layers->count == MAX_GZIP_LAYERS)
            return error_set(err, ERROR_UNSUPPORTED, "not_a_method_trace",
                             "The file is gzipped more than %d times over. Unpack it first.",
                             MAX_GZIP_LAYERS);
        struct gzip_input *gzip = &layers->items[layers->count++];
        if (!gzip_input_init(gzip, stream->input, max_unpacked_bytes, err))
            return false;
        stream_restart(stream, input_from_gzip(gzip));
    }
    return false;
}

void gzip_layers_deinit(struct gzip_layers *layers)
{
    for (size_t i = 0; i < layers->count; i++)
        gzip_input_deinit(&layers->items[i]);
}

bool was_gzip_cut(const struct gzip_layers *layers)
{
    for (size_t i = 0; i < layers->count; i++)
        if (layers->items[i].was_cut)
            return true;
    return false;
}

bool has_bytes_after_gzip(const struct gzip_layers *layers)
{
    for (size_t i = 0; i < layers->count; i++)
        if (layers->items[i].has_trailing_bytes)
            return true;
    return false;
}
