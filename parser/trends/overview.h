// What someone sees first of many series.
#pragma once
#include "parser/trends/series.h"

// The names by which series are filtered.
enum trend_choice {
    TREND_CHOICE_PROJECT,
    TREND_CHOICE_BRANCH,
    TREND_CHOICE_DEVICE,
    TREND_CHOICE_BENCHMARK,
    TREND_CHOICE_METRIC,
    TREND_CHOICE_COUNT
};

extern const char *const trend_choice_names[TREND_CHOICE_COUNT];

// All zeros is an empty one.
struct trend_overview {
    struct trends series; // A page of them, with their newest builds and no runs.
    uint64_t stopped_total;

    // A page of steps, the newest build first. Each is a series of its own, with that one step and
    // the names of its first suspect, its build and its last suspect.
    struct trends steps;

    ARRAY(const char *) choices[TREND_CHOICE_COUNT]; // NULL stands for none. `series` keeps them.
};

void trend_overview_deinit(struct trend_overview *overview);
