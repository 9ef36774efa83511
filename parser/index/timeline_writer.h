// Writes the chunks of the index while the trace is being read, and remembers where they went.
#pragma once
#include "parser/base/writer.h"
#include "parser/index/format.h"
#include "parser/model/builder.h"

// The blocks here still have the builder's node numbers, and times in ticks.
struct thread_chunks {
    ARRAY(struct index_block) blocks;
    ARRAY(struct index_checkpoint) checkpoints;
};

struct timeline_writer {
    enum index_detail detail;
    pthread_mutex_t mutex; // Guards all below.
    struct writer *out;
    ARRAY(struct thread_chunks) threads; // As the builder numbers them.
};

void timeline_writer_init(struct timeline_writer *timeline, struct writer *out,
                          enum index_detail detail);
void timeline_writer_deinit(struct timeline_writer *timeline);

struct block_sink timeline_writer_sink(struct timeline_writer *timeline);

// Writes each thread's last checkpoint, once the builder has finished.
MUST_CHECK bool timeline_writer_finish(struct timeline_writer *timeline,
                                       const struct builder *builder, struct error *err);
