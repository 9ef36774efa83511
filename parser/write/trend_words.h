// How charts, reports and messages word a series' numbers.
#pragma once
#include "parser/base/units.h"
#include "parser/trends/series.h"

// With three or four digits, and in a larger unit where that reads better: "308.8 ms", "1.25 µs",
// "12".
struct short_text format_trend_value(double value, const char *unit);

// "+9.8%"; or "+3.2 ms" for a step that touches or crosses zero, where a share would mislead.
struct short_text format_step_change(const struct step *step, const char *unit);

// A benchmark's class and test without the package: "StartupBenchmark.cold". It points into
// `benchmark`.
const char *short_benchmark_name(const char *benchmark);

struct trend_title {
    char text[600]; // Printable UTF-8, but not escaped.
};

// "StartupBenchmark.cold timeToInitialDisplayMs"
struct trend_title trend_title(const struct trend_series *series);

// Those of the project, branch and device that it has: "shop, main, Pixel 8".
struct trend_title trend_subtitle(const struct trend_series *series);
