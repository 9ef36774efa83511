// A profile's coverage as JSON.
#include "parser/write/coverage_parts.h"
#include "parser/write/profile_reports.h"

static void put_tallies(struct json *json, struct tally covered, struct tally missing)
{
    json_put_number(json, "covered_methods", covered.methods);
    json_put_number(json, "total_methods", coverable(covered, missing).methods);
    json_put_number(json, "covered_self_ns", covered.self_ns);
    json_put_number(json, "total_self_ns", coverable(covered, missing).self_ns);
}

static void put_overview(struct json *json, const struct coverage *coverage)
{
    const struct selection *selection = coverage->selection;
    json_put_text(json, "clock", clock_names[selection->clock]);
    json_put_number(json, "from_ns", selection->query->from_ns);
    json_put_number(json, "to_ns", max_u64(selection_end_ns(selection), selection->query->from_ns));
    put_tallies(json, coverage->tallies[STANDING_COVERED], coverage->tallies[STANDING_MISSING]);
    json_open(json, "left_out", '{');
    for (size_t i = STANDING_FRAMEWORK; i < STANDING_COUNT; i++) {
        json_open(json, standing_names[i], '{');
        json_put_number(json, "methods", coverage->tallies[i].methods);
        json_put_number(json, "self_ns", coverage->tallies[i].self_ns);
        json_close(json, '}');
    }
    json_close(json, '}');
    json_open(json, "caveats", '[');
    if (may_miss_methods(coverage))
        json_put_text(json, NULL, CAVEAT_SAMPLED);
    json_put_text(json, NULL, CAVEAT_NOT_PROVEN);
    json_close(json, ']');
    json_put_profile_warnings(json, warnings_of_coverage(coverage));
}

static void put_packages(struct json *json, const struct coverage *coverage)
{
    json_put_number(json, "package_count", coverage->packages.count);
    json_open(json, "packages", '[');
    for (size_t i = 0; i < cut_to_limit(coverage, coverage->packages.count); i++) {
        const struct package_coverage *package = &coverage->packages.items[i];
        json_open(json, NULL, '{');
        json_put_text(json, "name", package->name);
        put_tallies(json, package->covered, package->missing);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void put_missing(struct json *json, const struct coverage *coverage)
{
    json_open(json, "missing", '[');
    size_t left = cut_to_limit(coverage, coverage->tallies[STANDING_MISSING].methods);
    for (const struct ran_method *method = coverage->methods.items; left; method++) {
        if (method->standing != STANDING_MISSING)
            continue;
        json_open(json, NULL, '{');
        json_put_text(json, "name", method->frame->name);
        json_put_text(json, "signature", method->frame->signature);
        json_put_text(json, "category", category_names[method->frame->category]);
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
    json_close(&json, '}');
    write_char(out, '\n');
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
                item->standing == STANDING_COVERED);
    json_close(&json, '}');
    json_close(&json, '}');
    write_char(out, '\n');
}
