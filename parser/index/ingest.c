#include "parser/index/ingest.h"

#include "parser/index/backlog.h"
#include "parser/index/sections.h"
#include "parser/read/read_trace.h"

// Reads the trace into the builder, a block of one thread's events at a time.
static bool build(struct input input, struct builder *builder, struct error *err)
{
    CLEANUP(backlog_deinit) struct backlog backlog;
    backlog_init(&backlog, builder);
    CLEANUP(thread_queues_deinit)
    struct thread_queues queues = {.recording = builder->recording, .sink = backlog_sink(&backlog)};
    bool was_read = read_trace(input, &queues, err) && thread_queues_finish(&queues, err);
    // If both fail, the reader's error wins: it can tell when bad records mean another dialect.
    struct error later_error;
    return backlog_finish(&backlog, was_read ? err : &later_error) && was_read &&
           builder_finish(builder, err);
}

bool ingest(const struct input *input, const struct ingest_options *options, int index_fd,
            struct error *err)
{
    CLEANUP(writer_deinit) struct writer out = {0};
    CLEANUP(recording_deinit)
    struct recording recording = {.limits = options->limits,
                                  .wanted_app = options->app,
                                  .is_stored = options->is_stored,
                                  .tick_ns = 1};
    CLEANUP(timeline_writer_deinit) struct timeline_writer timeline;
    timeline_writer_init(&timeline, &out, options->detail);
    CLEANUP(builder_deinit) struct builder builder;
    builder_init(&builder, &recording, timeline_writer_sink(&timeline));
    CLEANUP(sections_deinit) struct sections sections = {0};

    return writer_init(&out, (struct writer_options){.fd = index_fd, .writes_behind = true}, err) &&
           build(*input, &builder, err) && sections_init(&sections, &builder, &timeline, err) &&
           sections_write(&sections, &out, err);
}
