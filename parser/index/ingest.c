#include "parser/index/ingest.h"

#include "parser/index/sections.h"
#include "parser/read/read_trace.h"

bool ingest(const struct input *input, const struct ingest_options *options, int index_fd,
            struct error *err)
{
    CLEANUP(writer_deinit) struct writer out = {0};
    CLEANUP(recording_deinit) struct recording recording = {0};
    CLEANUP(builder_deinit) struct builder builder = {0};
    CLEANUP(sections_deinit) struct sections sections = {0};
    CLEANUP(timeline_writer_deinit)
    struct timeline_writer timeline = {.out = &out, .totals_only = options->totals_only};

    return writer_init(&out, (struct writer_options){.fd = index_fd}, err) &&
           recording_init(&recording, &options->limits, err) &&
           builder_init(&builder, &recording, timeline_writer_sink(&timeline), err) &&
           read_trace(*input, &recording, builder_sink(&builder), err) &&
           builder_finish(&builder, err) && timeline_writer_finish(&timeline, &builder, err) &&
           sections_init(&sections, &builder, &timeline, err) &&
           sections_write(&sections, &out, err);
}
