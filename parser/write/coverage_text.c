// A profile's coverage, for a terminal.
#include "parser/write/caption.h"
#include "parser/write/coverage_parts.h"
#include "parser/write/profile_reports.h"
#include "parser/write/text_table.h"

enum { TIME_WIDTH = 9, SHARE_WIDTH = 7, COUNT_WIDTH = 7 };

// Rounds down, so that 100% means that nothing is missing.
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
        struct coverage_total all = coverage_total_sum(package->covered, package->missing);
        write_cell(out, COUNT_WIDTH, format_count(all.methods).text);
        write_cell(out, COUNT_WIDTH, format_count(package->missing.methods).text);
        write_cell(out, SHARE_WIDTH, format_coverage(package->covered.methods, all.methods).text);
        write_cell(out, TIME_WIDTH, format_duration(all.self_ns).text);
        write_cell(out, TIME_WIDTH, format_duration(package->missing.self_ns).text);
        write_cell(out, SHARE_WIDTH, format_coverage(package->covered.self_ns, all.self_ns).text);
        write_unescaped(out, "  ");
        write_terminal_text(out, *package->name ? package->name : "(no package)");
        write_char(out, '\n');
    }
    write_rest(out, shown, coverage->packages.count);
}

static void write_missing(const struct coverage *coverage, struct writer *out)
{
    write_format(out, "\n  %*s  %*s  Missing method%s\n", TIME_WIDTH, "Self", TIME_WIDTH, "Total",
                 coverage->lacks_mapping ? "" : " (--rules writes them as rules)");
    size_t count = coverage->totals[COVERAGE_MISSING].methods;
    size_t left = cut_to_limit(coverage, count);
    for (const struct executed_method *method = coverage->methods.items; left; method++) {
        if (method->status != COVERAGE_MISSING)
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
    const struct coverage_total *totals = coverage->totals;
    struct coverage_total covered = totals[COVERAGE_COVERED];
    struct coverage_total all = coverage_total_sum(covered, totals[COVERAGE_MISSING]);
    write_format(out, "%s\n\n", caption_describe(&coverage->tree, coverage->selection->query).text);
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
                 format_count(totals[COVERAGE_FRAMEWORK].methods).text,
                 format_count(totals[COVERAGE_NATIVE].methods).text,
                 format_count(totals[COVERAGE_UNKNOWN].methods).text);
    if (all.methods)
        write_packages(coverage, out);
    if (covered.methods < all.methods)
        write_missing(coverage, out);
    write_format(out, "\n%s" CAVEAT_NOT_PROVEN "\n",
                 may_miss_methods(coverage) ? CAVEAT_SAMPLED "\n" : "");
}
