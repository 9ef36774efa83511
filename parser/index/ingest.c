#include "parser/index/ingest.h"

#include "parser/index/relay.h"
#include "parser/index/sections.h"
#include "parser/read/read_trace.h"

// Reads the trace into the builder, a block of one thread's events at a time.
static bool build(struct input input, struct builder *builder, struct error *err)
{
    CLEANUP(thread_queues_deinit) struct thread_queues queues = {0};
    struct relay relay;
    relay_init(&relay, builder_sink(builder));
    bool was_read = thread_queues_init(&queues, builder->recording, relay_sink(&relay), err) &&
                    read_trace(input, builder->recording, thread_queues_sink(&queues), err) &&
                    thread_queues_finish(&queues, err);
    return relay_finish(&relay, err) && was_read;
}

bool ingest(const struct input *input, const struct ingest_options *options, int index_fd,
            struct error *err)
{
    CLEANUP(writer_deinit) struct writer out = {0};
    CLEANUP(recording_deinit) struct recording recording = {0};
    CLEANUP(timeline_writer_deinit)
    struct timeline_writer timeline = {.out = &out, .totals_only = options->totals_only};
    CLEANUP(builder_deinit)
    struct builder builder = {.recording = &recording, .sink = timeline_writer_sink(&timeline)};
    CLEANUP(sections_deinit) struct sections sections = {0};

    return writer_init(&out, (struct writer_options){.fd = index_fd}, err) &&
           recording_init(&recording, &options->limits, err) && build(*input, &builder, err) &&
           timeline_writer_finish(&timeline, &builder, err) &&
           sections_init(&sections, &builder, &timeline, err) &&
           sections_write(&sections, &out, err);
}
