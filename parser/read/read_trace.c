#include "parser/read/read_trace.h"

#include "parser/read/formats.h"
#include "parser/read/gzip_layers.h"

// The reader, and the gzip layers between it and the file.
struct pipeline {
    struct reader reader;
    struct gzip_layers layers;
};

static void pipeline_deinit(struct pipeline *pipeline)
{
    stream_deinit(&pipeline->reader.stream);
    gzip_layers_deinit(&pipeline->layers);
}

// Unpacks the start of the file and detects its format; NULL on failure.
static const struct trace_format *pipeline_open(struct pipeline *pipeline, struct input input,
                                                uint64_t max_unpacked_bytes, struct error *err)
{
    struct stream *stream = &pipeline->reader.stream;
    if (!stream_init(stream, input, err) ||
        !gzip_layers_init(&pipeline->layers, stream, DETECTION_BYTES, max_unpacked_bytes, err))
        return NULL;
    if (stream_left(stream) < strlen("*version") && gzip_layers_were_cut(&pipeline->layers)) {
        error_cut_off(err, "gzip data");
        return NULL;
    }
    return trace_format_detect(cursor_peek(&stream->window), err);
}

// Reads on to the end of the file, where gzip keeps its checksum.
static bool check_the_rest(struct pipeline *pipeline, struct error *err)
{
    struct stream *stream = &pipeline->reader.stream;
    uint64_t *warnings = pipeline->reader.recording->warnings;
    uint64_t trace_end = stream_offset(stream);
    if (!stream_skip_to_end(stream, err))
        return false;
    warnings[WARNING_GZIP_CUT] = gzip_layers_were_cut(&pipeline->layers);
    warnings[WARNING_BARE_HEADER] = warnings[WARNING_TRUNCATED] && !warnings[WARNING_GZIP_CUT] &&
                                    !pipeline->reader.recording->record_count;
    warnings[WARNING_TRAILING_BYTES] =
        stream->end_offset > trace_end && !warnings[WARNING_TRUNCATED];
    warnings[WARNING_TRAILING_BYTES] |= gzip_layers_have_trailing_bytes(&pipeline->layers);
    return true;
}

bool read_trace(struct input input, struct thread_queues *queues, struct error *err)
{
    struct recording *recording = queues->recording;
    CLEANUP(pipeline_deinit)
    struct pipeline pipeline = {.reader = {.recording = recording, .queues = queues}};
    const struct trace_format *format =
        pipeline_open(&pipeline, input, recording->limits.max_unpacked_bytes, err);
    if (!format)
        return false;
    recording->format_name = format->name;
    recording->traits = format->traits;
    return format->read(&pipeline.reader, err) && check_the_rest(&pipeline, err);
}

bool check_starts_as_trace(struct input input, struct error *err)
{
    CLEANUP(pipeline_deinit) struct pipeline pipeline = {0};
    // The start takes a few reads, unless one gzip layer is padded with empty members of the next.
    enum { MAX_UNPACKED_BYTES = 16 << 20 };
    return pipeline_open(&pipeline, input, MAX_UNPACKED_BYTES, err) != NULL;
}

bool measure_gzipped_trace(struct input input, uint64_t max_unpacked_bytes,
                           uint64_t *unpacked_bytes_out, struct error *err)
{
    CLEANUP(pipeline_deinit) struct pipeline pipeline = {0};
    bool is_trace = pipeline_open(&pipeline, input, max_unpacked_bytes, err) &&
                    (!pipeline.layers.count || stream_skip_to_end(&pipeline.reader.stream, err));
    *unpacked_bytes_out = gzip_layers_finish(&pipeline.layers);
    return is_trace;
}
