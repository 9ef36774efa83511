#include "server/http/core/route_parameters.h"

#include "parser/compare/runs.h"

static const char *const text_formats[] = {"json", "markdown"};
static const char *const comparison_formats[] = {"json", "markdown", "html"};
static const char *const table_formats[] = {"json", "csv"};
static const char *const coverage_formats[] = {"json", "rules", "frames"};
static const char *const trend_formats[] = {"json", "csv", "markdown", "svg"};
static const char *const step_choices[] = {"all", "open", "expected", "fixed"};
static const char *const rule_names[] = {"dex", "original"};

enum {
    ONE_TRACE = (FOR_ANY_REPORT & ~FOR_COMPARE) | FOR_TRACE | FOR_ORIGINAL,
    MANY_TRACES = (FOR_ANY_REPORT & ~(FOR_COMPARE | FOR_COVERAGE)) | FOR_ORIGINAL,
    ONE_PROFILE = FOR_PROFILE_CONTENTS | FOR_PROFILE_RULES,
};

// clang-format off
const struct parameter_spec route_parameters[] = {
    // Lists.
    {"q", PARAMETER_TEXT, .used_by = FOR_LIST,
     .help = "Words that must all occur in the title, file name, packages or labels, or begin the "
             "id."},
    {"label", PARAMETER_TEXT, .used_by = FOR_LIST, .is_repeatable = true,
     .help = "List only files with this label: KEY=VALUE, or KEY for any value."},
    {"since", PARAMETER_TEXT, .used_by = FOR_LIST | FOR_TRENDS,
     .help = "The earliest recorded_at: a date, an RFC 3339 time, or an age such as 90d."},
    {"until", PARAMETER_TEXT, .used_by = FOR_LIST | FOR_TRENDS,
     .help = "The latest recorded_at, written like since. A date includes all of its day, in UTC."},
    {"limit", PARAMETER_NUMBER, .used_by = FOR_LIST | FOR_PAGING, .default_text = "50",
     .help = "The most items on the page. The maximum is 1000, which 0 also means."},
    {"offset", PARAMETER_NUMBER, .used_by = FOR_LIST | FOR_TRENDS | FOR_PAGING, .max = INT64_MAX,
     .help = "Skip this many items."},

    // One trace.
    {"label", PARAMETER_TEXT, .used_by = ONE_TRACE, .is_repeatable = true,
     .help = "With latest or merged: a label that a trace must have, as KEY=VALUE, or KEY for any "
             "value."},
    {"q", PARAMETER_TEXT, .used_by = MANY_TRACES,
     .help = "With merged: words that a trace must have, as in the list of traces."},
    {"since", PARAMETER_TEXT, .used_by = MANY_TRACES,
     .help = "With merged: the earliest recorded_at, as in the list of traces."},
    {"until", PARAMETER_TEXT, .used_by = MANY_TRACES,
     .help = "With merged: the latest recorded_at, as in the list of traces."},
    {"trace", PARAMETER_TEXT, .used_by = MANY_TRACES, .is_repeatable = true,
     .help = "With merged, instead of those: the ids of the traces, separated by commas."},
    {"at", PARAMETER_TEXT, .used_by = ONE_TRACE,
     .help = "With latest: the id that it must still mean. Otherwise the answer is 409."},
    // OpenAPI has this one as a security scheme.
    {"signature", PARAMETER_TEXT, .used_by = ONE_TRACE | FOR_TRENDS},
    {"mapping", PARAMETER_TEXT, .used_by = FOR_ANY_REPORT | ONE_PROFILE,
     .help = "The id of a stored mapping, instead of the file's own; empty for none."},
    {"format", PARAMETER_TEXT, .used_by = FOR_ANY_EXPORT | FOR_ORIGINAL, .default_text = "gecko",
     .help = "A format of `artflame convert`, or original. A signed link allows only svg."},
    {"format", PARAMETER_CHOICES(text_formats, 0), .used_by = FOR_FINDINGS,
     .default_text = "json", .help = "The format of the reply."},
    {"format", PARAMETER_CHOICES(comparison_formats, 0), .used_by = FOR_COMPARE,
     .default_text = "json",
     .help = "The format of the reply. html is a download: one page that needs no server."},
    {"format", PARAMETER_CHOICES(table_formats, 0), .used_by = FOR_METRICS,
     .default_text = "json", .help = "The format of the reply."},

    // Comparisons.
    {"base", PARAMETER_TEXT, .used_by = FOR_COMPARE, .is_repeatable = true,
     .help = "The ids of the base's traces or result files, separated by commas."},
    {"base_label", PARAMETER_TEXT, .used_by = FOR_COMPARE, .is_repeatable = true,
     .help = "Instead of base: a label that its runs must have, as KEY=VALUE or KEY."},
    {"base_q", PARAMETER_TEXT, .used_by = FOR_COMPARE,
     .help = "Instead of base: words that its runs must have, as in the list of traces."},
    {"base_since", PARAMETER_TEXT, .used_by = FOR_COMPARE,
     .help = "Instead of base: the earliest recorded_at of its runs, as in the list of traces."},
    {"base_until", PARAMETER_TEXT, .used_by = FOR_COMPARE,
     .help = "Instead of base: the latest recorded_at of its runs, as in the list of traces."},
    {"base_snapshot", PARAMETER_TEXT, .used_by = FOR_COMPARE,
     .help = "From a reply's query: keeps later uploads out of the base, and detects changes."},
    {"base_mapping", PARAMETER_TEXT, .used_by = FOR_COMPARE,
     .help = "The id of a mapping for the base's runs, instead of their own."},
    {"head", PARAMETER_TEXT, .used_by = FOR_COMPARE, .is_repeatable = true,
     .help = "The ids of the head's traces or result files, separated by commas."},
    {"head_label", PARAMETER_TEXT, .used_by = FOR_COMPARE, .is_repeatable = true,
     .help = "Instead of head: a label that its runs must have, as KEY=VALUE or KEY."},
    {"head_q", PARAMETER_TEXT, .used_by = FOR_COMPARE,
     .help = "Instead of head: words that its runs must have, as in the list of traces."},
    {"head_since", PARAMETER_TEXT, .used_by = FOR_COMPARE,
     .help = "Instead of head: the earliest recorded_at of its runs, as in the list of traces."},
    {"head_until", PARAMETER_TEXT, .used_by = FOR_COMPARE,
     .help = "Instead of head: the latest recorded_at of its runs, as in the list of traces."},
    {"head_snapshot", PARAMETER_TEXT, .used_by = FOR_COMPARE,
     .help = "From a reply's query: keeps later uploads out of the head, and detects changes."},
    {"head_mapping", PARAMETER_TEXT, .used_by = FOR_COMPARE,
     .help = "The id of a mapping for the head's runs, instead of their own."},
    {"runs", PARAMETER_NUMBER, .used_by = FOR_COMPARE, .min = 1, .max = MAX_RUNS_PER_SIDE,
     .help = "How many of the newest matching traces a side has. Default: 10 for labels alone, and "
             "otherwise all, which must be at most 2000."},
    {"gate", PARAMETER_FLAG, .used_by = FOR_COMPARE,
     .help = "Answer 409 for a regression, and 422 for an inconclusive verdict."},
    {"flame", PARAMETER_FLAG, .used_by = FOR_COMPARE,
     .help = "Add the comparison page's flame graph, which may change in any release."},
    {"widths", PARAMETER_CHOICES(side_names, 0), .used_by = FOR_COMPARE_FLAME,
     .default_text = "head", .help = "The side whose times are that flame graph's widths."},

    {"id", PARAMETER_TEXT, .used_by = FOR_BUDGET, .is_required = true, .help = "The budget's id."},

    // One build.
    {"build", PARAMETER_TEXT, .used_by = FOR_BUILD, .is_required = true,
     .help = "The build's name, as trends show it."},
    {"project", PARAMETER_TEXT, .used_by = FOR_BUILD,
     .help = "Its project, if several builds have that name; empty for none."},
    {"branch", PARAMETER_TEXT, .used_by = FOR_BUILD,
     .help = "Its branch, if several builds have that name; empty for none."},

    // Trends.
    {"label", PARAMETER_TEXT, .used_by = FOR_TRENDS, .is_repeatable = true,
     .help = "Only series with an upload that has this label: KEY=VALUE, or KEY for any value. For "
             "project, branch and device, an empty value means those without."},
    {"benchmark", PARAMETER_TEXT, .used_by = FOR_TRENDS,
     .help = "Only this benchmark, with or without its package, in any case."},
    {"metric", PARAMETER_TEXT, .used_by = FOR_TRENDS,
     .help = "Only this metric, in any case. A sampled metric's name stands for all of its percentiles."},
    {"method", PARAMETER_TEXT, .used_by = FOR_TRENDS,
     .help = "In place of the metrics, the time of this method or section in the stored traces."},
    {"series", PARAMETER_TEXT, .used_by = FOR_TRENDS,
     .help = "Only the series with this id. Its builds then list their stored traces."},
    {"q", PARAMETER_TEXT, .used_by = FOR_TRENDS,
     .help = "Words that must all occur in the benchmark, metric, device, project or branch."},
    {"stopped", PARAMETER_FLAG, .used_by = FOR_TRENDS,
     .help = "Only series that have stopped getting builds."},
    {"format", PARAMETER_CHOICES(trend_formats, 0), .used_by = FOR_TRENDS, .default_text = "json",
     .help = "The format of the reply."},
    {"limit", PARAMETER_NUMBER, .used_by = FOR_TRENDS,
     .help = "The most series. Default: as many as have about 100,000 builds in all; 12 in a "
             "picture; 100 in a summary."},
    {"summary", PARAMETER_FLAG, .used_by = FOR_TRENDS,
     .help = "A row for each series in place of its builds, and a list of the newest steps."},
    {"steps_limit", PARAMETER_NUMBER, .used_by = FOR_TRENDS, .min = 1, .max = 1000,
     .default_text = "50", .help = "The most steps in a summary."},
    {"steps_status", PARAMETER_CHOICES(step_choices, 0), .used_by = FOR_TRENDS,
     .default_text = "all", .help = "With summary: list only the steps that have this status."},
    {"steps_offset", PARAMETER_NUMBER, .used_by = FOR_TRENDS, .max = INT64_MAX,
     .help = "Skip this many of a summary's steps."},
    {"width", PARAMETER_NUMBER, .used_by = FOR_TRENDS, .max = 16384,
     .help = "The picture's width in pixels. Default: 900."},
    {"height", PARAMETER_NUMBER, .used_by = FOR_TRENDS, .max = 16384,
     .help = "The height of each series' chart in pixels. Default: 300."},
    {"theme", PARAMETER_CHOICES(theme_names, 0), .used_by = FOR_TRENDS, .default_text = "auto",
     .help = "The picture's colours. With auto, they follow the system."},
    {"title", PARAMETER_TEXT, .used_by = FOR_TRENDS,
     .help = "The title of a picture of one series."},

    // Compilation profiles.
    {"profile", PARAMETER_TEXT, .used_by = FOR_COVERAGE, .is_required = true,
     .help = "The id of a stored compilation profile."},
    {"apk", PARAMETER_TEXT, .used_by = ONE_PROFILE | FOR_COVERAGE, .is_repeatable = true,
     .help = "The id of an APK or AAB among the stored profiles. Default: the profile's own code, "
             "or the stored app with its checksums."},
    {"names", PARAMETER_CHOICES(rule_names, 0), .used_by = FOR_PROFILE_RULES,
     .help = "The names in the rules. Default: original if there is a mapping parameter, else dex."},
    {"startup", PARAMETER_FLAG, .used_by = FOR_COVERAGE, .help = "Short for range=startup."},
    {"format", PARAMETER_CHOICES(coverage_formats, 0), .used_by = FOR_COVERAGE,
     .default_text = "json",
     .help = "rules gives the missing methods as text. frames is the viewer's own, and may change "
             "in any release."},
    {0},
};
// clang-format on
