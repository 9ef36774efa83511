// The warnings of a comparison: about one run, or about the runs together.
#pragma once
#include "parser/compare/comparison.h"
#include "parser/write/prose.h"

struct comparison_warning {
    const char *code;
    struct prose message;
};

// What may make the comparison as a whole mislead.
struct comparison_warnings {
    struct comparison_warning items[7];
    size_t count;
};
// Appends a warning to a list that started as zeros, and gives its empty message to be filled.
struct prose *comparison_warnings_add(struct comparison_warnings *warnings, const char *code);

struct comparison_warnings comparison_warnings(const struct comparison *comparison);

// What is wrong with one run.
struct run_warning {
    const char *code;  // NULL if nothing is.
    char message[400]; // It lacks its subject: "is cut off, so…".
};
struct run_warning run_warning(const struct run *run, bool is_left_out);
