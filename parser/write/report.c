#include "parser/write/report.h"

#include "parser/findings/findings.h"
#include "parser/query/selection_tree.h"
#include "parser/write/offline_page.h"
#include "parser/write/writers.h"

#define JSON "application/json"
#define CSV "text/csv; charset=utf-8"
#define FROM_FINDINGS .reads_timeline = true, .uses_findings = true
#define TEXT "text/plain; charset=utf-8"

const struct report export_formats[] = {
    {.name = "gecko",
     .content_type = JSON,
     .extension = "gecko.json",
     .summary = "A Gecko profile, for the Firefox Profiler",
     .reads_timeline = true,
     .parameters = FOR_EXPORT,
     .write = write_gecko},
    {.name = "firefox",
     .content_type = JSON,
     .extension = "firefox.json",
     .summary = "The same with exact times, and larger",
     .reads_timeline = true,
     .parameters = FOR_TITLED_EXPORT,
     .write = write_firefox},
    {.name = "speedscope",
     .content_type = JSON,
     .extension = "speedscope.json",
     .summary = "For speedscope, in time order",
     .reads_timeline = true,
     .parameters = FOR_TITLED_EXPORT,
     .write = write_speedscope},
    {.name = "chrome",
     .content_type = JSON,
     .extension = "chrome.json",
     .summary = "Trace events, for Perfetto and Chrome",
     .reads_timeline = true,
     .parameters = FOR_EXPORT,
     .write = write_chrome},
    {.name = "pprof",
     .content_type = "application/gzip",
     .extension = "pb.gz",
     .summary = "For pprof and Pyroscope; always gzipped",
     .is_gzipped = true,
     .parameters = FOR_EXPORT,
     .write_tree = write_pprof},
    {.name = "grafana",
     .content_type = JSON,
     .extension = "grafana.json",
     .summary = "The rows of Grafana's flame graph panel",
     .parameters = FOR_EXPORT,
     .write_tree = write_grafana},
    {.name = "folded",
     .content_type = TEXT,
     .extension = "folded.txt",
     .summary = "Folded stacks in ns, for flamegraph.pl",
     .parameters = FOR_EXPORT,
     .write_tree = write_folded},
    {.name = "svg",
     .content_type = "image/svg+xml",
     .extension = "svg",
     .summary = "A flame graph as a self-contained picture",
     .parameters = FOR_SVG,
     .write_tree = write_svg},
    {.name = "html",
     .content_type = HTML_TYPE,
     .extension = "html",
     .summary = "The viewer as one page, which needs no server",
     .reads_timeline = true,
     .is_page = true,
     .parameters = FOR_HTML,
     .write = write_html,
     .write_tree = write_merged_html},
    {0},
};

const struct report methods_report = {JSON, .write_tree = write_methods_json};
const struct report method_report = {JSON, .write_tree = write_method_json};
const struct report flame_report = {JSON, .write_tree = write_flame_json};
const struct report timeline_report = {JSON, .reads_timeline = true, .write = write_timeline_json};
const struct report findings_report = {JSON, FROM_FINDINGS, .write = write_findings_json,
                                       .write_merged = write_merged_findings_json};
const struct report metrics_report = {JSON, FROM_FINDINGS, .write = write_metrics_json};

const struct report info_text_report = {TEXT, .reads_timeline = true, .write = write_info_text};
const struct report methods_text_report = {TEXT, .write_tree = write_methods_text};
const struct report methods_csv_report = {CSV, .write_tree = write_methods_csv};
const struct report metrics_csv_report = {CSV, FROM_FINDINGS, .write = write_metrics_csv};
const struct report method_text_report = {TEXT, .write_tree = write_method_text};
const struct report findings_text_report = {TEXT, FROM_FINDINGS, .write = write_findings_text,
                                            .write_merged = write_merged_findings_text};
const struct report findings_markdown_report = {"text/markdown; charset=utf-8", FROM_FINDINGS,
                                                .write = write_findings_markdown,
                                                .write_merged = write_merged_findings_markdown};

const struct report *report_find_export(const char *name, struct error *err)
{
    char known[200] = "";
    for (const struct report *format = export_formats; format->name; format++) {
        if (strcmp(format->name, name) == 0)
            return format;
        text_join(known, ", ", "%s", format->name);
    }
    error_set(err, ERROR_USAGE, "unknown_format", "There is no format '%.40s'. The formats are %s.",
              name, known);
    return NULL;
}

enum index_detail report_index_detail(const struct report *report, const struct query *query)
{
    if (report->uses_findings || report->is_page || query_has_range(query))
        return DETAIL_RANGES;
    return report->reads_timeline ? DETAIL_TIMELINE : DETAIL_TOTALS;
}

static bool write_from_tree(const struct report *report, const struct selection *selection,
                            struct writer *out, struct error *err)
{
    CLEANUP(tree_deinit) struct tree tree = {0};
    return tree_init(&tree, selection, err) &&
           report->write_tree(&tree, selection->query, out, err);
}

bool report_write(const struct report *report, const struct index *index, const struct query *query,
                  struct writer *out, struct error *err)
{
    if (report_index_detail(report, query) != DETAIL_TOTALS && !index->metadata.has_timeline)
        return error_bad_index(err, "no timeline");
    if (query_needs_set(query))
        return error_set(err, ERROR_USAGE, "needs_merged_set",
                         "Sorting by traces, p50 or p90, and a breakdown by a label, are for many "
                         "traces merged. This is one trace.");
    CLEANUP(selection_deinit) struct selection selection = {0};
    enum default_threads fallback = report->extension ? DEFAULT_ALL_THREADS : DEFAULT_MAIN_THREAD;
    if (report->uses_findings)
        index = findings_index(index, query);
    struct query resolved = *query;
    // Sections nest only a few deep, and the framework's say what a frame was doing.
    resolved.unfolded |= index->source == SOURCE_SECTIONS;
    return launch_resolve_range(index, &resolved, err) &&
           selection_init(&selection, index, &resolved, fallback, err) &&
           (report->write ? report->write(&selection, out, err)
                          : write_from_tree(report, &selection, out, err));
}

bool report_choose_content(const struct report *report, enum set_content *content_out,
                           struct error *err)
{
    *content_out = report->write_merged ? SET_FINDINGS
                   : report->extension  ? SET_ALL_THREADS
                                        : SET_MAIN_THREAD;
    if (report->write_tree || report->write_merged)
        return true;
    if (report->uses_findings)
        return error_set(err, ERROR_USAGE, "needs_one_trace",
                         "Metrics are measured in each trace and cannot be added. Ask for one "
                         "trace's, or for the set's findings.");
    if (!report->name)
        return error_set(err, ERROR_USAGE, "needs_one_trace",
                         "Merged traces have no timeline, since each was recorded at a time of "
                         "its own. Open one of them, such as a method's slowest trace.");
    char others[200] = "";
    for (const struct report *format = export_formats; format->name; format++)
        if (format->write_tree)
            text_join(others, ", ", "%s", format->name);
    return error_set(err, ERROR_USAGE, "needs_one_trace",
                     "The format %s lists calls in time order, which merged traces do not have. "
                     "Export one trace, or choose one of these formats: %s.",
                     report->name, others);
}

bool report_write_merged(const struct report *report, const struct merged_tree *merged,
                         struct writer *out, struct error *err)
{
    tree_writer *write = report->write_merged ? report->write_merged : report->write_tree;
    return write(&merged->tree, &merged->query, out, err);
}
