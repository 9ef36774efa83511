#include "parser/read/gzip_layers.h"

bool gzip_layers_init(struct gzip_layers *layers, struct stream *stream, size_t peek_bytes,
                      uint64_t max_unpacked_bytes, struct error *err)
{
    *layers = (struct gzip_layers){0};
    while (stream_fill(stream, peek_bytes, err)) {
        if (!starts_as_gzip(stream))
            return true;
        if (layers->count == MAX_GZIP_LAYERS)
            return error_set(err, ERROR_UNSUPPORTED, "not_a_method_trace",
                             "The file is gzipped more than %d times over. Unpack it first.",
                             MAX_GZIP_LAYERS);
        read_ahead_deinit(&layers->ahead);
        struct input packed = layers->count ? layers->ahead.source : stream->input;
        struct gzip_input *gzip = &layers->items[layers->count++];
        if (!gzip_input_init(gzip, packed, max_unpacked_bytes, err))
            return false;
        layers->ahead = (struct read_ahead){.source = input_from_gzip(gzip)};
        stream_restart(stream, input_from_read_ahead(&layers->ahead));
    }
    return false;
}

void gzip_layers_deinit(struct gzip_layers *layers)
{
    read_ahead_deinit(&layers->ahead);
    for (size_t i = 0; i < layers->count; i++)
        gzip_input_deinit(&layers->items[i]);
}

bool gzip_layers_were_cut(const struct gzip_layers *layers)
{
    for (size_t i = 0; i < layers->count; i++)
        if (layers->items[i].was_cut)
            return true;
    return false;
}

bool gzip_layers_have_trailing_bytes(const struct gzip_layers *layers)
{
    for (size_t i = 0; i < layers->count; i++)
        if (layers->items[i].has_trailing_bytes)
            return true;
    return false;
}

uint64_t gzip_layers_finish(struct gzip_layers *layers)
{
    read_ahead_deinit(&layers->ahead);
    uint64_t bytes = 0;
    for (size_t i = 0; i < layers->count; i++)
        bytes = max_u64(bytes, layers->items[i].offset);
    return bytes;
}
