// The tables of an index, gathered in memory once its trace has been read.
#pragma once
#include "parser/index/timeline_writer.h"

struct sections {
    struct string_set text;
    ARRAY(struct index_method) methods;
    ARRAY(struct index_property) properties;
    ARRAY(struct index_thread) threads;
    ARRAY(struct index_node) nodes;
    ARRAY(uint32_t) node_numbers;
    ARRAY(struct index_block) blocks;
    ARRAY(struct index_checkpoint) checkpoints;
    const struct system_tables *system; // The recording's, whose text has moved to `text`.
    struct index_metadata metadata;
};

// Finishes the timeline, names the methods and threads that were used, orders the nodes and fills
// in the metadata. It frees the builder's trees. Call sections_deinit() even if this fails.
MUST_CHECK bool sections_init(struct sections *sections, struct builder *builder,
                              struct timeline_writer *timeline, struct error *err);
void sections_deinit(struct sections *sections);

// Writes the sections and the footer, after the chunks.
MUST_CHECK bool sections_write(const struct sections *sections, struct writer *out,
                               struct error *err);
