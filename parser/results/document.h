// A result file as a JSON document, whatever its encoding and whether or not it is gzipped.
#pragma once
#include "parser/results/results.h"

#include <jansson.h>

// Whether the input's content passes starts_as_results(). An unreadable one does not.
bool input_starts_as_results(struct input input);

// The caller owns the result, which is NULL on failure. It sets `results->size_bytes`.
MUST_CHECK json_t *results_load_document(struct results *results, struct input input,
                                         struct error *err);

#define error_malformed_results(err, ...)                                                          \
    error_set(err, ERROR_DAMAGED, "malformed_results", __VA_ARGS__)
