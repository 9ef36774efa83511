// The sections of a system trace that take most time by themselves, such as during a launch.
#pragma once
#include "parser/findings/blame.h"

enum { MAX_HEAVIEST = 5 };

struct heavy_section {
    struct share share;         // Its self time. Work outside any section has a frame of its own.
    const struct frame *caller; // The one that holds most of that time, or NULL.
    struct state_times states;
};

struct heaviest {
    struct heavy_section items[MAX_HEAVIEST]; // The largest first.
    size_t count;
    uint64_t total_ns; // Of all the thread's work, on the selected clock.
};

// Of all the work in the scope but the sections that `left_out` matches, which may be NULL.
MUST_CHECK bool heaviest_init(struct heaviest *heaviest, const struct scope *scope,
                              const char *const *left_out, struct error *err);
