// Ties the traces of a benchmark's output to their benchmarks and iterations.
#pragma once
#include "parser/results/benchmark_output.h"

// Where a result file lies. Two copies of one file are two places with the same `file`.
struct results_place {
    size_t input;
    size_t file; // Its number in the output's `files`.
};

// Fills `output->traces` from `output->search.traces`.
MUST_CHECK bool tie_traces(struct benchmark_output *output, const struct results_place *places,
                           size_t place_count, struct error *err);

// Tells the output's `on_skip`, if it has one.
MUST_CHECK bool report_skip(const struct benchmark_output *output, const char *name,
                            const char *code, const char *message, struct error *err);
