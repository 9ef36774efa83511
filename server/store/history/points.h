// Reads a stretch of the points of many series at once, with the builds that they belong to.
#pragma once
#include "server/store/history/tables.h"

struct point_build {
    row_number number;
    struct position position;
    const char *name;
};

struct point {
    const struct point_build *build;
    const char *conditions;
    double number;       // The median or the value, as asked.
    struct span sources; // Their numbers, with commas. Only with the median.
};

// The points of one series about a position.
struct stretch {
    row_number series;
    struct position middle;

    // Set by points_read(), and valid as long as its `struct points`.
    const struct point *points; // Oldest first.
    size_t count;
    size_t before_count; // How many of them lie before `middle`.
};

struct points_wanted {
    uint64_t before_count; // The most before the middle.
    uint64_t after_count;  // The most from the middle on.
    uint64_t since_ms;     // Bounds only those before the middle.
    bool are_shown;        // Gives the medians and sources, instead of the values that are judged.
};

// Owns what the stretches point to. All zeros is an empty one.
struct points {
    ARRAY(struct point) items;
    struct rows rows;
    struct id_map build_indexes;
    struct point_build *builds;
    struct rows build_rows;
    struct id_map conditions_indexes;
    struct rows conditions_rows;
};

void points_deinit(struct points *points);

// It takes three statements, however many stretches there are.
MUST_CHECK bool points_read(struct points *points, struct sql *sql, struct stretch *stretches,
                            size_t stretch_count, struct points_wanted wanted, struct error *err);

// The place of a build among the stretch's points, or their count if it has no point there.
size_t stretch_find(const struct stretch *stretch, row_number build);
