// The sentences that all reports of a comparison share.
#pragma once
#include "parser/base/units.h"
#include "parser/compare/comparison.h"
#include "parser/write/prose.h"

extern const char *const verdict_names[];
extern const char *const verdict_titles[];
extern const char *const outcome_names[];
extern const char *const measure_names[MEASURE_COUNT];

// Why the verdict is what it is. If every run has a launch, it gives the launch's length too: first
// if the launch was selected or has changed, and else last.
struct prose comparison_describe_verdict(const struct comparison *comparison);

// Which runs were compared, and which threads, range and clock.
struct prose comparison_describe_scope(const struct comparison *comparison);

struct short_text format_value(enum measure measure, uint64_t value);  // "1.20 ms", "1,024"
struct short_text format_signed(enum measure measure, int64_t change); // "+1.20 ms", "-3"
struct short_text format_percent_change(const struct change *change);  // "+12.5%", "new"

// "from 1.00 ms to 2.00 ms (+100.0%)"
struct prose format_from_to(enum measure measure, const struct change *change);
