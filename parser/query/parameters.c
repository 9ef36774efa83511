#include "parser/query/parameters.h"

enum { MAX_TRANSFORMS = 64, MAX_OPEN_KEYS = 4096 };

static const char *const range_names[] = {"all", "startup"};
static const char *const change_order_names[] = {"self", "total", "calls", "name"};
static const char *const order_names[] = {"self", "total", "calls", "name", "traces", "p50", "p90"};
static const char *const part_names[] = {"calls", "asynchronous", "frames", "states"};
static const char *const change_column_names[] = {"size",    "increase", "decrease",
                                                  "percent", "base",     "head"};
static const char *const find_names[] = {"none", "next", "previous"};
const char *const transform_names[] = {"focus", "merge", "collapse", "drop", "recursion"};

static bool store_apps(const struct argument *argument, void *field, struct error *err)
{
    text_list *apps = field;
    if (!array_push(apps, err, argument->value))
        return false;
    size_t count = 0;
    for (size_t i = 0; i < apps->count; i++)
        for (struct span rest = span_of(apps->items[i]); rest.length; count++)
            span_split(&rest, ',');
    return count <= MAX_APP_PACKAGES ||
           error_set(err, ERROR_USAGE, "bad_parameter", "Name at most %d app packages.",
                     MAX_APP_PACKAGES);
}

static bool store_categories(const struct argument *argument, void *field, struct error *err)
{
    const struct parameter_spec one = {PARAMETER_CHOICES(category_names, 0)};
    for (struct span rest = span_of(argument->value); rest.length;) {
        uint64_t category;
        if (!argument_parse_part(argument, span_trim(span_split(&rest, ',')), one, &category, err))
            return false;
        *(uint32_t *)field |= 1U << category;
    }
    return true;
}

static bool store_transform(const struct argument *argument, void *field, struct error *err)
{
    const struct parameter_spec kinds = {PARAMETER_CHOICES(transform_names, 0)};
    transform_list *transforms = field;
    struct span method = span_of(argument->value);
    struct span word = span_split(&method, ':');
    if (!method.length)
        return argument_refuse(argument, "KIND:METHOD, such as focus:android.view.View.draw", err);
    uint64_t kind;
    return argument_parse_part(argument, word, kinds, &kind, err) &&
           argument_check_repeats(argument, transforms->count, MAX_TRANSFORMS, err) &&
           array_push(transforms, err, (struct transform){(enum transform_kind)kind, method.start});
}

static bool store_open_key(const struct argument *argument, void *field, struct error *err)
{
    key_list *keys = field;
    return argument_check_repeats(argument, keys->count, MAX_OPEN_KEYS, err) &&
           array_push(keys, err, argument->number);
}

#define FIELD(member) PARAMETER_FIELD(struct query, member)

enum {
    SELECTION = FOR_ANY_REPORT,
    FILTERS = FOR_ANY_REPORT & ~(FOR_INFO | FOR_FINDINGS),
    CHARTS = FOR_FLAME | FOR_TIMELINE | FOR_COMPARE_FLAME,
    ZOOMED = FOR_FLAME | FOR_COMPARE_FLAME | FOR_SVG,
};

// `--help` and the OpenAPI document list the rows in this order.
// clang-format off
const struct parameter_spec query_parameters[] = {
    // Tables.
    {"sort", PARAMETER_CHOICES(order_names, 0), FIELD(order), .used_by = FOR_METHODS,
     .default_text = "self", .help = "The column to sort by. The last three are for many traces."},
    {"sort", PARAMETER_CHOICES(order_names, ORDER_TRACES), FIELD(order), .used_by = FOR_FINDINGS,
     .help = "For many traces: the order of the findings. Default: by P50 times traces."},
    {"by", PARAMETER_TEXT, "KEY", FIELD(by_label), .used_by = FOR_METHOD, .is_api_only = true,
     .help = "With merged: break the method's time down by the values of this label."},
    {"sort", PARAMETER_CHOICES(change_order_names, 0), FIELD(order), .used_by = FOR_COMPARE,
     .help = "Sort by the size of that change, or by name. By default the causes come first."},
    {"sort_by", PARAMETER_CHOICES(change_column_names, 0), FIELD(change_column),
     .used_by = FOR_COMPARE, .default_text = "size",
     .help = "With sort: which number of that measure puts the largest first."},
    {"search", PARAMETER_TEXT, "PATTERN", FIELD(search), .used_by = FOR_METHODS | FOR_COMPARE,
     .help = "List only the methods that match this name or regular expression."},
    {"limit", PARAMETER_NUMBER, FIELD(limit),
     .used_by = FOR_METHODS | FOR_METHOD | FOR_FINDINGS | FOR_COVERAGE,
     .default_text = "50", .help = "The most rows of each list; 0 for all."},
    {"limit", PARAMETER_NUMBER, FIELD(limit), .used_by = FOR_COMPARE,
     .help = "The most rows of each list; 0 for all, which in the API is at most 5000. "
             "Default: 50 in JSON, otherwise 12."},
    {"offset", PARAMETER_NUMBER, FIELD(offset),
     .used_by = FOR_METHODS | FOR_METHOD | FOR_FINDINGS | FOR_COMPARE,
     .help = "Skip this many rows."},
    {"method", PARAMETER_TEXT, "METHOD", FIELD(method), .used_by = FOR_METHOD, .is_required = true,
     .help = "The method to show with its callers and callees: class.name, or class.name(I)V for "
             "one overload."},
    {"locate", PARAMETER_TEXT, "METHOD", FIELD(locate), .used_by = FOR_METHODS | FOR_COMPARE,
     .is_api_only = true, .help = "Also give the offset of this method's row."},

    // The gate of a comparison.
    {"min_time", PARAMETER_DURATION, FIELD(gate.time.absolute), .used_by = FOR_COMPARE,
     .default_text = "1ms", .help = "Ignore a change of time that is smaller than this."},
    {"min_time_ns", PARAMETER_NUMBER, FIELD(gate.time.absolute), .used_by = FOR_COMPARE,
     .is_api_only = true, .help = "min_time in nanoseconds."},
    {"min_time_percent", PARAMETER_PERCENT, FIELD(gate.time.percent), .used_by = FOR_COMPARE,
     .default_text = "5", .help = "Ignore a change of time below this share of the base's."},
    {"min_calls", PARAMETER_NUMBER, FIELD(gate.calls.absolute), .used_by = FOR_COMPARE,
     .default_text = "10", .help = "Ignore a change of fewer calls than this."},
    {"min_calls_percent", PARAMETER_PERCENT, FIELD(gate.calls.percent), .used_by = FOR_COMPARE,
     .default_text = "50", .help = "Ignore a change of calls below this share of the base's."},
    {"alpha", PARAMETER_REAL, "P", FIELD(gate.alpha), .used_by = FOR_COMPARE,
     .real_min = 0.001, .real_max = 0.2,
     .default_text = "0.025", .help = "The accepted chance of a false alarm about times."},
    {"allow_inconclusive", PARAMETER_FLAG, FIELD(gate.allows_inconclusive), .used_by = FOR_COMPARE,
     .help = "Let an inconclusive verdict pass the gate."},

    // The selection.
    {"thread", PARAMETER_TEXT, "NAME|ID|all", FIELD(threads), .used_by = SELECTION,
     .is_repeatable = true,
     .help = "A thread to include. By default, exports have all and other reports the main one."},
    {"source", PARAMETER_CHOICES(source_names, SOURCE_METHODS), FIELD(source), .used_by = SELECTION,
     .help = "Which stacks of a system trace to show. Default: the first of these that it has."},
    {"clock", PARAMETER_CHOICES(clock_names, CLOCK_WALL), FIELD(clock), .used_by = SELECTION,
     .help = "Waiting is wall minus CPU time. Default: wall if the trace has it."},
    {"range", PARAMETER_CHOICES(range_names, 0), FIELD(range), .used_by = SELECTION,
     .default_text = "all",
     .help = "With startup, only the app's launch, up to the end of its first frame."},
    {"from", PARAMETER_DURATION, FIELD(from_ns), .used_by = SELECTION,
     .help = "The start of a time range, such as 1.5s or 200ms."},
    {"to", PARAMETER_DURATION, FIELD(to_ns), .used_by = SELECTION,
     .help = "The end of that range, which is not included."},
    {"from_ns", PARAMETER_NUMBER, FIELD(from_ns), .used_by = SELECTION, .is_api_only = true,
     .help = "The start of a time range, in nanoseconds."},
    {"to_ns", PARAMETER_NUMBER, FIELD(to_ns), .used_by = SELECTION, .is_api_only = true,
     .help = "The end of that range, in nanoseconds."},
    {"app", PARAMETER_TEXT, "PACKAGE", FIELD(apps), .store = store_apps, .used_by = SELECTION,
     .is_repeatable = true, 
     .help = "The app's packages, if the detected ones are wrong. In a system trace this picks "
             "the process, and may be its id."},
    {"mode", PARAMETER_CHOICES(mode_names, MODE_SAMPLED), FIELD(mode), .used_by = SELECTION,
     .help = "How the trace was recorded, if the detected mode is wrong."},
    {"interval", PARAMETER_DURATION, FIELD(interval_ns), .used_by = SELECTION, .min = 1,
     .help = "The sampling interval, if the estimated one is wrong."},

    // Filters and transforms. A comparison always leaves out idle and assumed time.
    {"hide_idle", PARAMETER_FLAG, FIELD(hide_idle), .used_by = FILTERS | FOR_FINDINGS,
     .help = "Leave out the time that a thread waits for messages. Findings and comparisons "
             "always do."},
    {"hide_assumed", PARAMETER_FLAG, FIELD(hide_assumed), .used_by = FILTERS | FOR_FINDINGS,
     .default_text = "true",
     .help = "Leave out the time after the last record of a thread that may have ended. "
             "Findings and comparisons always do."},
    {"category", PARAMETER_TEXT, "NAME", FIELD(categories), .store = store_categories,
     .used_by = FILTERS, .is_repeatable = true,
     .help = "Keep only frames of this category: app, other, android, androidx, java, kotlin, "
             "native, blocked or idle."},
    {"transform", PARAMETER_TEXT, "KIND:METHOD", FIELD(transforms), .store = store_transform,
     .used_by = FILTERS, .is_repeatable = true,
     .help = "KIND is focus, merge, collapse, drop or recursion. METHOD is a name such as "
             "android.view.View.draw."},

    // Pictures.
    {"title", PARAMETER_TEXT, FIELD(title), .used_by = FOR_TITLED_EXPORT | FOR_SVG | FOR_HTML,
     .help = "The title in the formats html, svg, firefox and speedscope. Default: the trace's."},
    {"max_size", PARAMETER_SIZE, FIELD(max_page_bytes), .used_by = FOR_HTML | FOR_COMPARE,
     .min = 256 << 10, .max = 64 << 20, .default_text = "8M",
     .help = "The largest size of the format html, which leaves out the lightest calls to fit."},
    {"width", PARAMETER_NUMBER, "PIXELS", FIELD(width_px), .used_by = CHARTS | FOR_SVG,
     .max = 16384, .default_text = "1500", .help = "The width of a picture."},
    {"rows", PARAMETER_NUMBER, FIELD(row_count), .used_by = CHARTS | FOR_SVG, .min = 1, .max = 4096,
     .default_text = "512", .help = "The most frames of a stack that a picture shows."},
    {"search", PARAMETER_TEXT, "PATTERN", FIELD(search),
     .used_by = FOR_FLAME | FOR_TIMELINE | FOR_SVG | FOR_HTML,
     .help = "In a picture, highlight the methods that match this name or regular expression."},
    {"search", PARAMETER_TEXT, "PATTERN", .used_by = FOR_METHOD | FOR_EXPORT | FOR_TITLED_EXPORT,
     .is_api_only = true,
     .help = "Has no effect here. It is accepted so that one view's query string fits each route."},
    {"inverted", PARAMETER_FLAG, FIELD(inverted), .used_by = FOR_FLAME | FOR_SVG,
     .help = "Draw a picture bottom-up: self time first, then the callers."},
    {"unfolded", PARAMETER_FLAG, FIELD(unfolded), .used_by = FOR_SVG,
     .help = "In a picture, give each frame of a chain of framework calls its own row."},
    {"theme", PARAMETER_CHOICES(theme_names, 0), FIELD(theme), .used_by = FOR_SVG,
     .default_text = "auto", .help = "A picture's colours. With auto, they follow the system."},

    // The viewer's charts.
    {"left_ns", PARAMETER_NUMBER, FIELD(left_ns), .used_by = ZOOMED,
     .help = "The left edge of the part in view, in nanoseconds along the flame graph."},
    {"right_ns", PARAMETER_NUMBER, FIELD(right_ns), .used_by = ZOOMED,
     .help = "The right edge of the part in view."},
    {"top_row", PARAMETER_NUMBER, FIELD(top_row), .used_by = CHARTS | FOR_SVG, .max = INT32_MAX,
     .help = "The first row in view."},
    {"callers_of", PARAMETER_TEXT, "METHOD", FIELD(callers_of), .used_by = FOR_FLAME,
     .help = "Draw bottom-up from this method's total time."},
    {"select", PARAMETER_NUMBER, FIELD(selected_key), .used_by = FOR_FLAME,
     .help = "The key of a node to include, however narrow it is."},
    {"open", PARAMETER_NUMBER, FIELD(open_keys), .store = store_open_key, .used_by = FOR_FLAME,
     .is_repeatable = true, .help = "The key of a node whose children are to be included."},
    {"method", PARAMETER_TEXT, "METHOD", FIELD(method), .used_by = FOR_FLAME | FOR_COMPARE_FLAME,
     .help = "Select this method's heaviest path, unless select names a path that exists."},
    {"find", PARAMETER_CHOICES(find_names, FIND_NEXT), FIELD(find), .used_by = FOR_FLAME,
     .help = "Select the match of the search that comes after or before select."},
    {"offset", PARAMETER_NUMBER, FIELD(offset), .used_by = FOR_FLAME,
     .help = "With width=0, skip this many rows of the table."},
    {"limit", PARAMETER_NUMBER, FIELD(limit), .used_by = FOR_FLAME, .min = 1, .max = 1000,
     .default_text = "50", .help = "With width=0, the most rows of the table."},
    {"tracks", PARAMETER_FLAG, FIELD(tracks), .used_by = FOR_TIMELINE,
     .help = "Give each thread's activity, in place of a part of the timeline."},
    {"part", PARAMETER_CHOICES(part_names, 0), FIELD(part), .used_by = FOR_TIMELINE,
     .default_text = "calls",
     .help = "One thread's calls, or a system trace's asynchronous "
             "sections, its launches and frames, or the time in each of the scheduler's states."},
    {"method", PARAMETER_TEXT, "METHOD", FIELD(method), .used_by = FOR_TIMELINE,
     .help = "With part=states, count only the time inside this method or section."},
    {"select", PARAMETER_NUMBER, FIELD(selected_key), .used_by = FOR_TIMELINE,
     .help = "With part=states, count only the time inside the node with this key."},
    {0},
};
// clang-format on
