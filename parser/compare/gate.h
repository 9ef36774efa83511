// How large and how certain a change must be to count. The command line and the HTTP API both fill
// it with gate_set().
#pragma once
#include "parser/base/error.h"

#include <stdint.h>

// A change counts if it reaches both.
struct floors {
    uint64_t absolute;
    double percent;
};

struct gate {
    double alpha; // The chance of calling equal builds regressed by their times.
    struct floors time;
    struct floors calls;
};

#define DEFAULT_GATE ((struct gate){.alpha = 0.025, .time = {1000000, 5}, .calls = {10, 50}})

// As query_set().
MUST_CHECK bool gate_set(struct gate *gate, const char *name, const char *value, struct error *err);
