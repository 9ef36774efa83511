// Compares stored benchmark results, and explains a regression by the traces that are tied to them.
#pragma once
#include "server/http/routes/compared_files.h"

// Finds the result files of both sides. Labels choose those of the newest build that has them.
// `*has_results_out` is false if the request means traces.
MUST_CHECK bool find_compared_results(struct compared_files *results, bool *has_results_out,
                                      struct error *err);

// Builds the request's reply.
MUST_CHECK bool compare_results(const struct compared_files *results, struct error *err);
