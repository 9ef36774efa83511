// Measurements: the numbers that benchmarks report, each with a value for every run.
#pragma once
#include "parser/base/string_set.h"

// Its texts are numbers in the list's `texts`.
struct measurement {
    uint32_t device;    // The empty text, unless measurements_append() gave it one.
    uint32_t benchmark; // The empty text for a trace on its own.
    uint32_t name;
    const char *unit;   // Static, such as "ms" or "count".
    ARRAY(double) runs; // Never empty.
};

// All zeros is an empty list.
struct measurements {
    ARRAY(struct measurement) items; // In the order in which each got its first run.
    struct string_set texts;
    struct string_set keys; // Parallel to `items`.
};

void measurements_deinit(struct measurements *list);

// Adds a run to the measurement of that benchmark and name, which it creates if need be.
MUST_CHECK bool measurements_add(struct measurements *list, const char *benchmark, const char *name,
                                 const char *unit, double value, struct error *err);

// Adds one run each of NAME.P50, .P90, .P95 and .P99, unless there are no samples. It sorts them.
MUST_CHECK bool measurements_add_samples(struct measurements *list, const char *benchmark,
                                         const char *name, const char *unit, double *samples,
                                         size_t count, struct error *err);

// What tells one measurement of a list from the others.
struct measurement_key {
    const char *device;
    const char *benchmark;
    const char *name;
};

// Its texts are valid until the list next changes.
struct measurement_key measurements_key(const struct measurements *list,
                                        const struct measurement *measurement);

// NULL if there is none.
const struct measurement *measurements_find(const struct measurements *list,
                                            struct measurement_key key);

// Adds the unit and the runs of another list's measurement under `key`.
MUST_CHECK bool measurements_append(struct measurements *list, struct measurement_key key,
                                    const struct measurement *other, struct error *err);

static inline const char *measurements_text(const struct measurements *list, uint32_t number)
{
    return string_set_at(&list->texts, number).start;
}

MUST_CHECK bool measurement_median(const struct measurement *measurement, double *median_out,
                                   struct error *err);
