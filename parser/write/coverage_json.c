// A profile's coverage as JSON.
#include "parser/write/coverage_parts.h"
#include "parser/write/profile_reports.h"
#include "parser/write/used_frames.h"

static void put_totals(struct json *json, struct coverage_total covered,
                       struct coverage_total missing)
{
    json_put_number(json, "covered_methods", covered.methods);
    json_put_number(json, "total_methods", coverage_total_sum(covered, missing).methods);
    json_put_number(json, "covered_self_ns", covered.self_ns);
    json_put_number(json, "total_self_ns", coverage_total_sum(covered, missing).self_ns);
}

static void put_overview(struct json *json, const struct coverage *coverage)
{
    const struct selection *selection = coverage->selection;
    json_put_text(json, "clock", clock_names[selection->clock]);
    json_put_number(json, "from_ns", selection->query->from_ns);
    json_put_number(json, "to_ns", max_u64(selection_end_ns(selection), selection->query->from_ns));
    put_totals(json, coverage->totals[COVERAGE_COVERED], coverage->totals[COVERAGE_MISSING]);
    json_open(json, "left_out", '{');
    for (size_t i = COVERAGE_FRAMEWORK; i < COVERAGE_STATUS_COUNT; i++) {
        json_open(json, coverage_status_names[i], '{');
        json_put_number(json, "methods", coverage->totals[i].methods);
        json_put_number(json, "self_ns", coverage->totals[i].self_ns);
        json_close(json, '}');
    }
    json_close(json, '}');
    json_open(json, "caveats", '[');
    if (may_miss_methods(coverage))
        json_put_text(json, NULL, CAVEAT_SAMPLED);
    json_put_text(json, NULL, CAVEAT_NOT_PROVEN);
    json_close(json, ']');
    json_put_profile_warnings(json, coverage_warnings(coverage));
}

static void put_packages(struct json *json, const struct coverage *coverage)
{
    json_put_number(json, "package_count", coverage->packages.count);
    json_open(json, "packages", '[');
    for (size_t i = 0; i < cut_to_limit(coverage, coverage->packages.count); i++) {
        const struct package_coverage *package = &coverage->packages.items[i];
        json_open(json, NULL, '{');
        json_put_text(json, "name", package->name);
        put_totals(json, package->covered, package->missing);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void put_missing(struct json *json, const struct coverage *coverage)
{
    json_open(json, "missing", '[');
    size_t left = cut_to_limit(coverage, coverage->totals[COVERAGE_MISSING].methods);
    for (const struct executed_method *method = coverage->methods.items; left; method++) {
        if (method->status != COVERAGE_MISSING)
            continue;
        json_open_method(json, NULL, method->frame);
        json_put_number(json, "self_ns", method->self_ns);
        json_put_number(json, "total_ns", method->total_ns);
        json_close(json, '}');
        left--;
    }
    json_close(json, ']');
}

void write_coverage_json(const struct coverage *coverage, struct writer *out)
{
    struct json json = {.out = out};
    json_open(&json, NULL, '{');
    put_overview(&json, coverage);
    put_packages(&json, coverage);
    put_missing(&json, coverage);
    write_unescaped(out, "}\n");
}

void write_coverage_frames(const struct coverage *coverage, struct writer *out)
{
    struct json json = {.out = out};
    json_open(&json, NULL, '{');
    put_overview(&json, coverage);
    json_open(&json, "frames", '{');
    JSON_COLUMN(&json, "name", coverage->methods, json_put_text, item->frame->name);
    JSON_COLUMN(&json, "signature", coverage->methods, json_put_text, item->frame->signature);
    JSON_COLUMN(&json, "covered", coverage->methods, json_put_number,
                item->status == COVERAGE_COVERED);
    write_unescaped(out, "}}\n");
}
