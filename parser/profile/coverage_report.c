// Coverage as JSON and for a terminal.
#include "parser/profile/reports.h"
#include "parser/write/caption.h"
#include "parser/write/text_table.h"

#include <stdio.h>

enum { TIME_WIDTH = 9, SHARE_WIDTH = 7, COUNT_WIDTH = 7 };

#define NOT_PROVEN "A rule does not prove that a device compiled the method."
#define SAMPLED "Sampling misses short methods."

static size_t cut_to_limit(const struct coverage *coverage, size_t count)
{
    uint64_t limit = coverage->selection->query->limit;
    return limit ? min_u64(limit, count) : count;
}

static bool may_miss_methods(const struct coverage *coverage)
{
    return coverage->selection->mode != MODE_INSTRUMENTED;
}

static void put_tallies(struct json *json, struct tally covered, struct tally missing)
{
    json_put_number(json, "covered_methods", covered.methods);
    json_put_number(json, "total_methods", coverable(covered, missing).methods);
    json_put_number(json, "covered_self_ns", covered.self_ns);
    json_put_number(json, "total_self_ns", coverable(covered, missing).self_ns);
}

static void put_overview(struct json *json, const struct coverage *coverage,
                         const struct profile_file *file)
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
        json_put_text(json, NULL, SAMPLED);
    json_put_text(json, NULL, NOT_PROVEN);
    json_close(json, ']');
    struct profile_warnings warnings = warnings_of_coverage(coverage, file);
    json_put_warnings(json, &warnings);
}

// Terminated, and cut if it is absurdly long.
struct package_text {
    char text[400];
};

static struct package_text text_of_package(const struct package_coverage *package)
{
    struct package_text name;
    (void)snprintf(name.text, sizeof name.text, "%.*s", (int)package->name.length,
                   package->name.start);
    text_make_printable(name.text);
    return name;
}

void write_coverage_json(const struct coverage *coverage, const struct profile_file *file,
                         struct writer *out)
{
    struct json json = {.out = out};
    json_open(&json, NULL, '{');
    put_overview(&json, coverage, file);
    json_put_number(&json, "package_count", coverage->packages.count);
    json_open(&json, "packages", '[');
    for (size_t i = 0; i < cut_to_limit(coverage, coverage->packages.count); i++) {
        const struct package_coverage *package = &coverage->packages.items[i];
        json_open(&json, NULL, '{');
        json_put_text(&json, "name", text_of_package(package).text);
        put_tallies(&json, package->covered, package->missing);
        json_close(&json, '}');
    }
    json_close(&json, ']');
    json_open(&json, "missing", '[');
    size_t left = cut_to_limit(coverage, coverage->tallies[STANDING_MISSING].methods);
    for (const struct ran_method *method = coverage->methods.items; left; method++) {
        if (method->standing != STANDING_MISSING)
            continue;
        json_open(&json, NULL, '{');
        json_put_text(&json, "name", method->frame->name);
        json_put_text(&json, "signature", method->frame->signature);
        json_put_text(&json, "category", category_names[method->frame->category]);
        json_put_number(&json, "self_ns", method->self_ns);
        json_put_number(&json, "total_ns", method->total_ns);
        json_close(&json, '}');
        left--;
    }
    json_close(&json, ']');
    json_close(&json, '}');
    write_char(out, '\n');
}

void write_coverage_frames(const struct coverage *coverage, const struct profile_file *file,
                           struct writer *out)
{
    struct json json = {.out = out};
    json_open(&json, NULL, '{');
    put_overview(&json, coverage, file);
    json_open(&json, "frames", '{');
    JSON_COLUMN(&json, "name", coverage->methods, json_put_text, item->frame->name);
    JSON_COLUMN(&json, "signature", coverage->methods, json_put_text, item->frame->signature);
    JSON_COLUMN(&json, "covered", coverage->methods, json_put_number,
                item->standing == STANDING_COVERED);
    json_close(&json, '}');
    json_close(&json, '}');
    write_char(out, '\n');
}

// Rounded down, so that only all of it is 100%.
static struct short_text format_coverage(uint64_t covered, uint64_t whole)
{
    return format_share(whole ? scale_u64(covered, 1000, whole) : 0, whole ? 1000 : 0);
}

static void write_rest(struct writer *out, size_t shown, size_t count)
{
    if (shown < count)
        write_format(out, "  %s of %s rows; --limit 0 shows all.\n", format_count(shown).text,
                     format_count(count).text);
}

static void write_packages(const struct coverage *coverage, struct writer *out)
{
    write_format(out, "\n  %*s  %*s  %*s  %*s  %*s  %*s  Package\n", COUNT_WIDTH, "Methods",
                 COUNT_WIDTH, "Missing", SHARE_WIDTH, "Covered", TIME_WIDTH, "Self", TIME_WIDTH,
                 "Missing", SHARE_WIDTH, "Covered");
    size_t shown = cut_to_limit(coverage, coverage->packages.count);
    for (size_t i = 0; i < shown; i++) {
        const struct package_coverage *package = &coverage->packages.items[i];
        struct tally all = coverable(package->covered, package->missing);
        write_cell(out, COUNT_WIDTH, format_count(all.methods).text);
        write_cell(out, COUNT_WIDTH, format_count(package->missing.methods).text);
        write_cell(out, SHARE_WIDTH, format_coverage(package->covered.methods, all.methods).text);
        write_cell(out, TIME_WIDTH, format_duration(all.self_ns).text);
        write_cell(out, TIME_WIDTH, format_duration(package->missing.self_ns).text);
        write_cell(out, SHARE_WIDTH, format_coverage(package->covered.self_ns, all.self_ns).text);
        write_format(out, "  %s\n",
                     package->name.length ? text_of_package(package).text : "(no package)");
    }
    write_rest(out, shown, coverage->packages.count);
}

static void write_missing(const struct coverage *coverage, struct writer *out)
{
    write_format(out, "\n  %*s  %*s  Missing method (--rules writes them as rules)\n", TIME_WIDTH,
                 "Self", TIME_WIDTH, "Total");
    size_t count = coverage->tallies[STANDING_MISSING].methods;
    size_t left = cut_to_limit(coverage, count);
    for (const struct ran_method *method = coverage->methods.items; left; method++) {
        if (method->standing != STANDING_MISSING)
            continue;
        write_cell(out, TIME_WIDTH, format_duration(method->self_ns).text);
        write_cell(out, TIME_WIDTH, format_duration(method->total_ns).text);
        write_unescaped(out, "  ");
        write_terminal_text(out, method->frame->name);
        write_char(out, '\n');
        left--;
    }
    write_rest(out, cut_to_limit(coverage, count), count);
}

void write_coverage_text(const struct coverage *coverage, struct writer *out)
{
    const struct tally *tallies = coverage->tallies;
    struct tally covered = tallies[STANDING_COVERED];
    struct tally all = coverable(covered, tallies[STANDING_MISSING]);
    write_format(out, "%s\n\n", describe_selection(coverage->selection, &coverage->tree).text);
    if (all.methods) {
        write_format(out, "Covered:  %s of %s app and library methods (%s)\n",
                     format_count(covered.methods).text, format_count(all.methods).text,
                     format_coverage(covered.methods, all.methods).text);
        write_format(out, "          %s of their %s of self time (%s)\n",
                     format_duration(covered.self_ns).text, format_duration(all.self_ns).text,
                     format_coverage(covered.self_ns, all.self_ns).text);
    } else {
        write_unescaped(out, "No app or library method ran in this selection.\n");
    }
    write_format(out, "Left out: %s framework, %s native and %s unknown methods\n",
                 format_count(tallies[STANDING_FRAMEWORK].methods).text,
                 format_count(tallies[STANDING_NATIVE].methods).text,
                 format_count(tallies[STANDING_UNKNOWN].methods).text);
    if (all.methods)
        write_packages(coverage, out);
    if (covered.methods < all.methods)
        write_missing(coverage, out);
    write_format(out, "\n%s" NOT_PROVEN "\n", may_miss_methods(coverage) ? SAMPLED "\n" : "");
}
