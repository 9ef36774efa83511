// A comparison as JSON.
#include "parser/write/comparison_reports.h"
#include "parser/write/comparison_warnings.h"
#include "parser/write/comparison_words.h"
#include "parser/write/flame_json.h"
#include "parser/write/used_frames.h"

#include <inttypes.h>
#include <stdio.h>

static void put_signed(struct json *json, const char *key, int64_t value)
{
    json_key(json, key);
    write_format(json->out, "%" PRId64, value);
}

static void put_real(struct json *json, const char *key, double value)
{
    json_key(json, key);
    write_format(json->out, "%.6g", value);
}

// Past this many runs, a method lists only so many of its numbers, evenly spaced in their order.
enum { MAX_LISTED_VALUES = 50 };

static void put_run_values(struct json *json, const char *key, const struct runs *runs,
                           enum side side, uint32_t method, enum measure measure)
{
    const size_t count = runs->sides[side].count;
    const size_t listed = method < FIRST_METHOD ? count : min_u64(count, MAX_LISTED_VALUES);
    uint64_t values[MAX_RUNS_PER_SIDE];
    (listed < count ? runs_sorted_values : runs_values)(runs, side, method, measure, values);
    json_open(json, key, '[');
    for (size_t i = 0; i < listed; i++)
        json_put_number(json, NULL, values[(2 * i + 1) * count / (2 * listed)]);
    json_close(json, ']');
}

static void put_change(struct json *json, const char *key, const struct comparison *comparison,
                       uint32_t method, enum measure measure)
{
    static const char *const keys[2][5] = {
        {"base", "head", "base_runs", "head_runs", "change"},
        {"base_ns", "head_ns", "base_runs_ns", "head_runs_ns", "change_ns"}};
    const bool is_time = measure != MEASURE_CALLS;
    const struct change *change = &comparison->changes.methods[method].of[measure];
    if (!json_has(json, key,
                  is_timing(method) ? runs_have_timing(comparison->runs, method)
                                    : is_time || runs_count_calls(comparison->runs)))
        return;
    json_open(json, key, '{');
    json_put_text(json, "outcome", outcome_names[change->outcome]);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        json_put_number(json, keys[is_time][side], change->medians[side]);
    put_signed(json, keys[is_time][4], change_difference(change));
    if (is_time) {
        if (json_has(json, "low_ns", change->has_interval))
            put_signed(json, "low_ns", change->low_ns);
        if (json_has(json, "high_ns", change->has_interval))
            put_signed(json, "high_ns", change->high_ns);
        if (json_has(json, "p", change->has_interval))
            put_real(json, "p", change->p);
    }
    for (enum side side = 0; side < SIDE_COUNT; side++)
        put_run_values(json, keys[is_time][2 + side], comparison->runs, side, method, measure);
    json_close(json, '}');
}

// Leaves the object open. `measure` is the one that says most about the change.
static void open_method(struct json *json, const struct comparison *comparison, uint32_t method,
                        enum measure measure)
{
    const struct frame frame = runs_frame(comparison->runs, method);
    json_open_method(json, NULL, &frame);
    json_put_text(json, "outcome",
                  outcome_names[method_changes_outcome(&comparison->changes.methods[method])]);
    json_put_text(json, "measure", measure_names[measure]);
    for (enum measure each = 0; each < MEASURE_COUNT; each++)
        put_change(json, measure_names[each], comparison, method, each);
}

static void put_list(struct json *json, const char *count_key, const char *key,
                     const char *place_key, const struct comparison *comparison,
                     struct ranking list)
{
    const struct ranking page = ranking_page(list, comparison->query);
    json_put_number(json, count_key, list.count);
    if (comparison->query->locate) {
        const uint32_t place = ranking_locate(list, comparison->runs, comparison->query->locate);
        json_put_number_or_null(json, place_key, place != NO_INDEX, place);
    }
    json_open(json, key, '[');
    for (size_t i = 0; i < page.count; i++) {
        open_method(json, comparison, page.items[i],
                    ranking_measure(&comparison->changes, comparison->query->order, page.items[i]));
        json_close(json, '}');
    }
    json_close(json, ']');
}

void json_put_causes(struct json *json, const char *key, const struct comparison *comparison,
                     const struct causes *causes)
{
    json_open(json, key, '[');
    for (const struct cause *cause = causes->items; cause < causes->items + causes->count;
         cause++) {
        open_method(json, comparison, cause->method, cause->measure);
        if (json_has(json, "app_caller", cause->app_caller != NO_INDEX))
            json_put_text(json, "app_caller", runs_frame(comparison->runs, cause->app_caller).name);
        json_close(json, '}');
    }
    json_close(json, ']');
}

void json_put_comparison_warnings(struct json *json, const struct comparison_warnings *warnings)
{
    json_open(json, "warnings", '[');
    for (size_t i = 0; i < warnings->count; i++)
        json_put_warning(json, warnings->items[i].code, 1, warnings->items[i].message.text);
    json_close(json, ']');
}

static void put_run(struct json *json, const struct run *run, bool is_left_out)
{
    const struct run_warning warning = run_warning(run, is_left_out);
    json_open(json, NULL, '{');
    json_put_text(json, "name", run->name);
    if (*run->id)
        json_put_text(json, "id", run->id);
    json_put_flag(json, "left_out", is_left_out);
    json_open(json, "warnings", '[');
    if (warning.code) {
        char message[sizeof warning.message + 16];
        (void)snprintf(message, sizeof message, "This run %s", warning.message);
        json_put_warning(json, warning.code, 1, message);
    }
    json_close(json, ']');
    json_close(json, '}');
}

// The runs that count come first, so that their places are those of their numbers.
static void put_runs(struct json *json, const struct runs *runs, enum side side)
{
    const struct run_choice choice = runs->choices[side];
    json_put_number(json, side == SIDE_BASE ? "base_available" : "head_available",
                    max_u64(choice.available_count, choice.count));
    json_open(json, side_names[side], '[');
    for (size_t i = 0; i < runs->sides[side].count; i++)
        put_run(json, &runs->sides[side].items[i], false);
    for (size_t i = 0; i < runs->left_out[side].count; i++)
        put_run(json, &runs->left_out[side].items[i], true);
    json_close(json, ']');
}

void json_put_gate(struct json *json, const struct gate *gate)
{
    json_open(json, "gate", '{');
    put_real(json, "alpha", gate->alpha);
    json_put_number(json, "min_time_ns", gate->time.absolute);
    put_real(json, "min_time_percent", gate->time.percent);
    json_put_number(json, "min_calls", gate->calls.absolute);
    put_real(json, "min_calls_percent", gate->calls.percent);
    json_close(json, '}');
}

// The outcome of the method's times, which is what colours its paths.
static enum outcome time_outcome(const struct comparison *comparison, const struct flame_node *node)
{
    struct method_changes times =
        comparison->changes.methods[node->kind == FLAME_METHOD ? node->frame : WHOLE];
    times.of[MEASURE_CALLS].outcome = OUTCOME_UNTESTED;
    return method_changes_outcome(&times);
}

static void put_path_column(struct json *json, const char *key, const struct runs *runs,
                            const struct flame *flame, enum side side, enum measure measure)
{
    if (json_has(json, key, measure != MEASURE_CALLS || runs_count_calls(runs)))
        JSON_COLUMN(json, key, flame->nodes, json_put_number,
                    item->kind == FLAME_METHOD ? runs_path_mean(runs, item->origin, side, measure)
                                               : 0);
}

static void put_side_columns(struct json *json, const struct flame *flame, const void *context)
{
    const struct comparison *comparison = context;
    put_path_column(json, "base_ns", comparison->runs, flame, SIDE_BASE, MEASURE_TOTAL);
    put_path_column(json, "head_ns", comparison->runs, flame, SIDE_HEAD, MEASURE_TOTAL);
    put_path_column(json, "base_calls", comparison->runs, flame, SIDE_BASE, MEASURE_CALLS);
    put_path_column(json, "head_calls", comparison->runs, flame, SIDE_HEAD, MEASURE_CALLS);
    JSON_COLUMN(json, "outcome", flame->nodes, json_put_text,
                outcome_names[time_outcome(comparison, item)]);
}

bool json_put_compared_flame(struct json *json, const char *key,
                             const struct comparison *comparison, enum side widths,
                             size_t max_paths, struct error *err)
{
    enum { SIDE_COLUMNS_BYTES = 48 };
    const struct runs *runs = comparison->runs;
    struct query view = *comparison->query;
    view.search = view.callers_of = NULL;
    view.inverted = false; // The sides' columns are those of top-down paths.
    CLEANUP(frames_deinit) struct frames frames = {0};
    CLEANUP(tree_deinit) struct tree tree = {.frames = &frames, .timing = runs_timing(runs)};
    const struct extra_columns sides = {put_side_columns, comparison, SIDE_COLUMNS_BYTES};
    return tree_merge_list_frames(&runs->merge, &frames, err) &&
           tree_merge_fill_tree(&runs->merge, widths, runs->sides[widths].count, &tree, err) &&
           (max_paths ? json_put_heaviest_flame(json, key, &tree, max_paths, sides, err)
                      : json_put_flame(json, key, &tree, &view, sides, err));
}

bool write_comparison_json(const struct comparison *comparison, enum side flame_widths,
                           struct writer *out, struct error *err)
{
    const struct runs *runs = comparison->runs;
    struct json json = {.out = out};
    json_open(&json, NULL, '{');
    json_put_text(&json, "verdict", verdict_names[comparison->verdict]);
    json_put_text(&json, "reason", comparison_describe_verdict(comparison).text);
    json_put_text(&json, "scope", comparison_describe_scope(comparison).text);
    const struct comparison_warnings warnings = comparison_warnings(comparison);
    json_put_comparison_warnings(&json, &warnings);
    json_put_number_or_null(&json, "runs_needed", comparison->runs_needed, comparison->runs_needed);
    json_put_text(&json, "clock", clock_names[runs_timing(runs).clock]);
    json_put_text(&json, "mode", mode_names[runs_timing(runs).mode]);
    json_put_gate(&json, &comparison->changes.gate);
    put_runs(&json, runs, SIDE_BASE);
    put_runs(&json, runs, SIDE_HEAD);
    if (comparison->page_query)
        json_put_text(&json, "query", comparison->page_query);
    json_put_text(&json, "source", source_names[runs_at(runs, 0)->source]);
    for (uint32_t timing = LAUNCH; timing < FIRST_METHOD; timing++)
        put_change(&json, timing_names[timing], comparison, timing, MEASURE_TOTAL);
    put_change(&json, "calls", comparison, WHOLE, MEASURE_CALLS);
    put_change(&json, "total", comparison, WHOLE, MEASURE_TOTAL);
    json_put_causes(&json, "causes", comparison, &comparison->causes);
    json_put_causes(&json, "improvements", comparison, &comparison->improvements);
    json_put_causes(&json, "largest_changes", comparison, &comparison->largest_changes);
    put_list(&json, "method_count", "methods", "located_offset", comparison,
             comparison->rankings.all);
    put_list(&json, "new_count", "new", "new_located_offset", comparison,
             comparison->rankings.added);
    put_list(&json, "vanished_count", "vanished", "vanished_located_offset", comparison,
             comparison->rankings.vanished);
    if (flame_widths != NO_FLAME &&
        !json_put_compared_flame(&json, "flame", comparison, flame_widths, 0, err))
        return false;
    write_unescaped(out, "}\n");
    return true;
}
