// What every report of a comparison says in the same words. None of it holds text from a trace.
#pragma once
#include "parser/base/units.h"
#include "parser/compare/comparison.h"

struct sentence {
    char text[320];
};

extern const char *const measure_names[MEASURE_COUNT];

// Why the verdict is what it is.
struct sentence explain_verdict(const struct comparison *comparison);

// Something about one run that weakens the verdict. `code` is NULL if there is nothing.
struct run_flag {
    const char *code;
    const char *message; // Follows the run's name.
};
struct run_flag flag_of_run(const struct run *run);

struct short_text format_value(enum measure measure, uint64_t value);  // "1.20 ms", "1,024"
struct short_text format_signed(enum measure measure, int64_t change); // "+1.20 ms", "-3"
struct short_text format_percent_change(const struct change *change);  // "+12.5%", "new"
