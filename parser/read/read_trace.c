#include "parser/read/read_trace.h"

#include "parser/read/crlf.h"
#include "parser/read/gzip_layers.h"
#include "parser/read/reader.h"
#include "parser/read/sniff.h"

static bool (*const readers[LAYOUT_COUNT])(struct reader *, struct error *) = {
    [LAYOUT_REGULAR] = read_regular,
    [LAYOUT_STREAMING] = read_streaming,
    [LAYOUT_PACKETS] = read_packets,
    [LAYOUT_SIMPLEPERF] = read_simpleperf,
};

// The reader, and the layers between it and the file.
struct pipeline {
    struct reader reader;
    struct gzip_layers layers;
    struct stream mangled;
};

static void pipeline_deinit(struct pipeline *pipeline)
{
    stream_deinit(&pipeline->reader.stream);
    stream_deinit(&pipeline->mangled);
    gzip_layers_deinit(&pipeline->layers);
}

static bool add_crlf_layer(struct pipeline *pipeline, struct error *err)
{
    static const char first_line[] = "*version\r\n";
    struct stream *stream = &pipeline->reader.stream;
    if (stream_left(stream) < strlen(first_line) ||
        memcmp(stream->at, first_line, strlen(first_line)) != 0)
        return true;
    bool is_mangled;
    if (!every_lf_follows_cr(stream, &is_mangled, err))
        return false;
    if (is_mangled && !stream_init(&pipeline->mangled, stream->input, err))
        return false;
    stream_restart(stream, is_mangled ? input_without_crs(&pipeline->mangled) : stream->input);
    pipeline->reader.recording->warnings[WARNING_CRLF_UNDONE] = is_mangled;
    return true;
}

static bool find_layout(struct pipeline *pipeline, struct error *err)
{
    const struct stream *stream = &pipeline->reader.stream;
    struct span start = {(const char *)stream->at, stream_left(stream)};
    if (start.length < strlen("*version") && was_gzip_cut(&pipeline->layers))
        return error_cut_off(err, "gzip data");
    return sniff_layout(start, &pipeline->reader.recording->layout, err);
}

// Reads on to the end of the file, where gzip keeps its checksum.
static bool check_the_rest(struct pipeline *pipeline, struct error *err)
{
    struct stream *stream = &pipeline->reader.stream;
    uint64_t *warnings = pipeline->reader.recording->warnings;
    uint64_t trace_end = stream_offset(stream);
    while (!stream->exhausted) {
        stream->at = stream->end;
        if (!stream_fill(stream, 1, err))
            return false;
    }
    warnings[WARNING_GZIP_CUT] = was_gzip_cut(&pipeline->layers);
    warnings[WARNING_TRAILING_BYTES] =
        stream->end_offset > trace_end && !warnings[WARNING_TRUNCATED];
    warnings[WARNING_TRAILING_BYTES] |= has_bytes_after_gzip(&pipeline->layers);
    return true;
}

bool read_trace(struct input input, struct recording *recording, struct event_sink sink,
                struct error *err)
{
    CLEANUP(pipeline_deinit)
    struct pipeline pipeline = {.reader = {.recording = recording, .sink = sink}};
    return stream_init(&pipeline.reader.stream, input, err) &&
           gzip_layers_init(&pipeline.layers, &pipeline.reader.stream, SNIFF_BYTES,
                            recording->limits.max_unpacked_bytes, err) &&
           find_layout(&pipeline, err) && add_crlf_layer(&pipeline, err) &&
           readers[recording->layout](&pipeline.reader, err) &&
           reader_flush(&pipeline.reader, err) && check_the_rest(&pipeline, err);
}

bool check_starts_as_trace(struct input input, struct error *err)
{
    struct recording recording = {0};
    CLEANUP(pipeline_deinit) struct pipeline pipeline = {.reader.recording = &recording};
    struct stream *stream = &pipeline.reader.stream;
    return stream_init(stream, input, err) &&
           gzip_layers_init(&pipeline.layers, stream, SNIFF_BYTES, UINT64_MAX, err) &&
           find_layout(&pipeline, err);
}
