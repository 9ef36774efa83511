// Reads what builds have from their sources: the runs and the labels.
#pragma once
#include "server/store/history/points.h"

// Each series has a build for each point of its stretch. `trends` keeps what is read.
MUST_CHECK bool runs_read(struct sql *sql, const struct stretch *stretches,
                          struct trend_series *series, size_t count, struct trends *trends,
                          struct error *err);

// The labels of some sources. All zeros is an empty one.
struct source_labels {
    struct id_map first_label; // For each source.
    struct rows rows;
    struct trend_label *labels; // For each row. The trends keep them.
};

// Adds the numbers of a point's sources, which have commas between them.
MUST_CHECK bool sources_collect(struct span sources, struct id_map *numbers, struct error *err);

// The ids of `sources` are their numbers.
MUST_CHECK bool source_labels_init(struct source_labels *labels, struct sql *sql,
                                   const struct id_map *sources, struct trends *trends,
                                   struct error *err);
void source_labels_deinit(struct source_labels *labels);

// Gives the build the labels of all of a point's sources. Of two values, the later one holds.
MUST_CHECK bool source_labels_apply(const struct source_labels *labels, struct span sources,
                                    struct trend_build *build, struct trends *trends,
                                    struct error *err);
