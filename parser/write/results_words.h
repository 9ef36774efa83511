// The sentences that all reports of a comparison of benchmark results share.
#pragma once
#include "parser/compare/results_comparison.h"
#include "parser/write/comparison_warnings.h"

extern const char *const metric_outcome_names[METRIC_OUTCOME_COUNT];

struct prose results_describe_verdict(const struct results_comparison *comparison);
struct prose results_describe_scope(const struct results_comparison *comparison);
struct comparison_warnings results_warnings(const struct results_comparison *comparison);

// Which traces were compared, and anything that kept them from showing a cause.
struct prose explanation_describe(const struct explanation *explanation);

struct short_text format_metric_difference(double difference, const char *unit); // "+1.2 ms"
struct short_text format_metric_percent(const struct metric_change *change);     // "+9.8%", or "-"
