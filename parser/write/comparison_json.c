// A comparison as JSON.
#include "parser/write/comparison_reports.h"
#include "parser/write/comparison_words.h"
#include "parser/write/json.h"

#include <inttypes.h>

// The flame graph has the paths with this share of either side's time, or a larger one if they
// are too many.
enum { FLAME_DIVISOR = 4000, MAX_FLAME_NODES = 8000 };

static void put_signed(struct json *json, const char *key, bool is_known, int64_t value)
{
    json_key(json, key);
    if (is_known)
        write_format(json->out, "%" PRId64, value);
    else
        write_unescaped(json->out, "null");
}

static void put_real(struct json *json, const char *key, bool is_known, double value)
{
    json_key(json, key);
    if (is_known)
        write_format(json->out, "%.6g", value);
    else
        write_unescaped(json->out, "null");
}

static void put_change(struct json *json, const struct comparison *comparison, uint32_t method,
                       enum measure measure)
{
    static const char *const keys[2][5] = {
        {"base", "head", "base_runs", "head_runs", "change"},
        {"base_ns", "head_ns", "base_runs_ns", "head_runs_ns", "change_ns"}};
    const bool is_time = measure != MEASURE_CALLS;
    const struct change *change = &comparison->methods[method].of[measure];
    if (!is_time && !counts_calls(comparison->runs)) {
        json_put_literal(json, measure_names[measure], "null");
        return;
    }
    json_open(json, measure_names[measure], '{');
    json_put_text(json, "outcome", outcome_names[change->outcome]);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        json_put_number(json, keys[is_time][side], change->medians[side]);
    put_signed(json, keys[is_time][4], true, change_of(change));
    if (is_time) {
        put_signed(json, "low_ns", change->has_interval, change->low_ns);
        put_signed(json, "high_ns", change->has_interval, change->high_ns);
        put_real(json, "p", change->has_interval, change->p);
    }
    for (enum side side = 0; side < SIDE_COUNT; side++)
        JSON_COLUMN(json, keys[is_time][2 + side], comparison->runs->sides[side], json_put_number,
                    run_value(item, method, measure));
    json_close(json, '}');
}

static void put_method_fields(struct json *json, const struct comparison *comparison,
                              uint32_t method)
{
    const struct runs *runs = comparison->runs;
    json_put_text(json, "name", method_name(runs, method));
    json_put_text(json, "signature", method_signature(runs, method));
    json_put_text(json, "category", category_names[runs->methods.items[method].category]);
    json_put_text(json, "outcome", outcome_names[overall_outcome(&comparison->methods[method])]);
    for (enum measure measure = 0; measure < MEASURE_COUNT; measure++)
        put_change(json, comparison, method, measure);
}

static void put_list(struct json *json, const char *count_key, const char *key,
                     const struct comparison *comparison, struct ranking list, uint64_t limit)
{
    json_put_number(json, count_key, list.count);
    json_open(json, key, '[');
    for (size_t i = 0; i < shown_count(list, limit); i++) {
        json_open(json, NULL, '{');
        put_method_fields(json, comparison, list.items[i]);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void put_causes(struct json *json, const struct comparison *comparison)
{
    json_open(json, "causes", '[');
    for (size_t i = 0; i < comparison->cause_count; i++) {
        const struct cause *cause = &comparison->causes[i];
        json_open(json, NULL, '{');
        json_put_text(json, "measure", measure_names[cause->measure]);
        put_method_fields(json, comparison, cause->method);
        if (cause->app_caller == NONE)
            json_put_literal(json, "app_caller", "null");
        else
            json_put_text(json, "app_caller", method_name(comparison->runs, cause->app_caller));
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void put_run(struct json *json, const struct run *run)
{
    struct run_flag flag = flag_of_run(run);
    json_open(json, NULL, '{');
    json_put_text(json, "name", run->name);
    if (*run->id)
        json_put_text(json, "id", run->id);
    json_open(json, "warnings", '[');
    if (flag.code) {
        json_open(json, NULL, '{');
        json_put_text(json, "code", flag.code);
        json_put_number(json, "count", 1);
        json_key(json, "message");
        write_format(json->out, "\"This run %s\"", flag.message);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

static void put_runs(struct json *json, const struct runs *runs, enum side side)
{
    json_open(json, side_names[side], '[');
    for (size_t i = 0; i < runs->sides[side].count; i++)
        put_run(json, &runs->sides[side].items[i]);
    json_close(json, ']');
}

static void put_gate(struct json *json, const struct gate *gate)
{
    json_open(json, "gate", '{');
    put_real(json, "alpha", true, gate->alpha);
    json_put_number(json, "min_time_ns", gate->time.absolute);
    put_real(json, "min_time_percent", true, gate->time.percent);
    json_put_number(json, "min_calls", gate->calls.absolute);
    put_real(json, "min_calls_percent", true, gate->calls.percent);
    json_close(json, '}');
}

static uint64_t widest_ns(const struct runs *runs, uint32_t path)
{
    return max_u64(path_mean(runs, path, SIDE_BASE, MEASURE_TOTAL),
                   path_mean(runs, path, SIDE_HEAD, MEASURE_TOTAL));
}

// Numbers the paths to show from 0, gives the others NONE, and returns how many it would show.
static size_t choose_paths(const struct runs *runs, uint64_t min_ns, uint32_t *numbers)
{
    size_t count = 0;
    numbers[WHOLE] = NONE;
    for (uint32_t i = 1; i < runs->paths.count; i++) {
        uint32_t parent = runs->paths.items[i].parent;
        bool fits = widest_ns(runs, i) >= min_ns && (parent == WHOLE || numbers[parent] != NONE);
        numbers[i] = fits && count < MAX_FLAME_NODES ? (uint32_t)count : NONE;
        count += fits;
    }
    return count;
}

// The verdict on the method's times, which is what colours its paths.
static enum outcome time_outcome(const struct comparison *comparison, uint32_t method)
{
    struct method_changes times = comparison->methods[method];
    times.of[MEASURE_CALLS].outcome = OUTCOME_UNTESTED;
    return overall_outcome(&times);
}

static void put_flame_node(struct json *json, const struct comparison *comparison, uint32_t path,
                           const uint32_t *numbers)
{
    const struct runs *runs = comparison->runs;
    const uint32_t method = runs->paths.items[path].method;
    json_open(json, NULL, '{');
    json_put_index(json, "parent", numbers[runs->paths.items[path].parent]);
    json_put_text(json, "name", method_name(runs, method));
    json_put_text(json, "signature", method_signature(runs, method));
    json_put_text(json, "category", category_names[runs->methods.items[method].category]);
    json_put_text(json, "outcome", outcome_names[time_outcome(comparison, method)]);
    json_put_number(json, "base_ns", path_mean(runs, path, SIDE_BASE, MEASURE_TOTAL));
    json_put_number(json, "head_ns", path_mean(runs, path, SIDE_HEAD, MEASURE_TOTAL));
    json_put_number_or_null(json, "base_calls", counts_calls(runs),
                            path_mean(runs, path, SIDE_BASE, MEASURE_CALLS));
    json_put_number_or_null(json, "head_calls", counts_calls(runs),
                            path_mean(runs, path, SIDE_HEAD, MEASURE_CALLS));
    json_close(json, '}');
}

static bool put_flame(struct json *json, const struct comparison *comparison, struct error *err)
{
    const struct runs *runs = comparison->runs;
    CLEANUP(free_pointer) uint32_t *numbers = allocate(runs->paths.count, sizeof *numbers, err);
    if (!numbers)
        return false;
    uint64_t min_ns = max_u64(widest_ns(runs, WHOLE) / FLAME_DIVISOR, 1);
    while (choose_paths(runs, min_ns, numbers) > MAX_FLAME_NODES &&
           min_ns < widest_ns(runs, WHOLE) / 8)
        min_ns *= 2;
    json_open(json, "flame", '[');
    for (uint32_t i = 1; i < runs->paths.count; i++)
        if (numbers[i] != NONE)
            put_flame_node(json, comparison, i, numbers);
    json_close(json, ']');
    return true;
}

bool write_comparison_json(const struct comparison *comparison, uint64_t limit, bool with_flame,
                           struct writer *out, struct error *err)
{
    const struct runs *runs = comparison->runs;
    struct json json = {.out = out};
    json_open(&json, NULL, '{');
    json_put_text(&json, "verdict", verdict_names[comparison->verdict]);
    json_put_text(&json, "reason", explain_verdict(comparison).text);
    json_put_number_or_null(&json, "runs_needed", comparison->runs_needed, comparison->runs_needed);
    json_put_text(&json, "clock", clock_names[runs->clock]);
    json_put_text(&json, "mode", mode_names[runs->mode]);
    put_gate(&json, &comparison->gate);
    put_runs(&json, runs, SIDE_BASE);
    put_runs(&json, runs, SIDE_HEAD);
    put_change(&json, comparison, WHOLE, MEASURE_CALLS);
    put_change(&json, comparison, WHOLE, MEASURE_TOTAL);
    put_causes(&json, comparison);
    put_list(&json, "method_count", "methods", comparison, comparison->ranked, limit);
    put_list(&json, "new_count", "new", comparison, comparison->added, limit);
    put_list(&json, "vanished_count", "vanished", comparison, comparison->vanished, limit);
    if (with_flame && !put_flame(&json, comparison, err))
        return false;
    write_unescaped(out, "}\n");
    return true;
}
