// One method's numbers in the runs of one side. A run that has the method takes a few bytes, and
// any other run takes none.
#pragma once
#include "parser/compare/run.h"

// All zeros is an empty one. The owner frees `bytes.items`.
struct run_values {
    // For each run, the distance from the one before and its measures, as LEB128.
    ARRAY(char) bytes;
    uint32_t last_run;
};

// Runs come in ascending order.
MUST_CHECK bool run_values_add(struct run_values *values, uint32_t run,
                               const uint64_t measures[MEASURE_COUNT], struct error *err);

// Fills `by_run_out`, with 0 for a run that lacks the method.
void run_values_unpack(const struct run_values *values, enum measure measure, size_t run_count,
                       uint64_t *by_run_out);
