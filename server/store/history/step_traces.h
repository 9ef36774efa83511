// Ties the history's builds to the traces that are still stored, and its steps to their causes.
#pragma once
#include "parser/trends/series.h"
#include "server/store/database/sql.h"

// A condition on the tables `series`, `points` and `sources`. A trace that was uploaded on its own
// knows no hardware, and perhaps no device.
#define IS_TRACE_OF_POINT                                                                          \
    "sources.build = points.build AND sources.benchmark = series.benchmark"                        \
    " AND series.benchmark <> '' AND sources.hardware IN ('', series.hardware)"                    \
    " AND (sources.device = series.device OR sources.device = '' AND sources.hardware = '')"

// Gives each build of each series its traces: those of the series' benchmark and device. It takes
// one statement for each series, which needs its `id`.
MUST_CHECK bool history_attach_traces(struct sql *sql, struct trends *trends, struct error *err);

// Gives each step that has an `id` its stored cause.
MUST_CHECK bool history_attach_causes(struct sql *sql, struct trends *trends, struct error *err);
