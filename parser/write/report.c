#include "parser/write/report.h"

#include "parser/write/writers.h"

#include <stdio.h>

#define JSON "application/json"
#define TEXT "text/plain; charset=utf-8"

const struct report export_formats[] = {
    {.name = "gecko",
     .content_type = JSON,
     .extension = "gecko.json",
     .summary = "A Gecko profile, for the Firefox Profiler",
     .reads_timeline = true,
     .write = write_gecko},
    {.name = "firefox",
     .content_type = JSON,
     .extension = "firefox.json",
     .summary = "The same with exact times, and larger",
     .reads_timeline = true,
     .write = write_firefox},
    {.name = "speedscope",
     .content_type = JSON,
     .extension = "speedscope.json",
     .summary = "For speedscope, in time order",
     .reads_timeline = true,
     .write = write_speedscope},
    {.name = "chrome",
     .content_type = JSON,
     .extension = "chrome.json",
     .summary = "Trace events, for Perfetto and Chrome",
     .reads_timeline = true,
     .write = write_chrome},
    {.name = "pprof",
     .content_type = "application/gzip",
     .extension = "pb.gz",
     .summary = "For pprof and Pyroscope; always gzipped",
     .is_gzipped = true,
     .write = write_pprof},
    {.name = "grafana",
     .content_type = JSON,
     .extension = "grafana.json",
     .summary = "The rows of Grafana's flame graph panel",
     .write = write_grafana},
    {.name = "folded",
     .content_type = TEXT,
     .extension = "folded.txt",
     .summary = "Folded stacks in ns, for flamegraph.pl",
     .write = write_folded},
    {.name = "svg",
     .content_type = "image/svg+xml",
     .extension = "svg",
     .summary = "A flame graph as a self-contained picture",
     .write = write_svg},
    {0},
};

const struct report methods_report = {
    .name = "methods", .content_type = JSON, .write = write_methods_json};
const struct report method_report = {
    .name = "method", .content_type = JSON, .write = write_method_json};
const struct report flame_report = {
    .name = "flame", .content_type = JSON, .write = write_flame_json};
const struct report timeline_report = {
    .name = "timeline", .content_type = JSON, .reads_timeline = true, .write = write_timeline_json};

const struct report info_text_report = {
    .name = "info", .content_type = TEXT, .write = write_info_text};
const struct report methods_text_report = {
    .name = "methods", .content_type = TEXT, .write = write_methods_text};
const struct report methods_csv_report = {
    .name = "methods", .content_type = "text/csv; charset=utf-8", .write = write_methods_csv};
const struct report method_text_report = {
    .name = "method", .content_type = TEXT, .write = write_method_text};

const struct report *find_export_format(const char *name, struct error *err)
{
    char known[200] = "";
    for (const struct report *format = export_formats; format->name; format++) {
        if (strcmp(format->name, name) == 0)
            return format;
        size_t used = strlen(known);
        (void)snprintf(known + used, sizeof known - used, "%s%s", used ? ", " : "", format->name);
    }
    error_set(err, ERROR_USAGE, "unknown_format", "There is no format '%.40s'. The formats are %s.",
              name, known);
    return NULL;
}

bool report_needs_timeline(const struct report *report, const struct query *query)
{
    return report->reads_timeline || has_range(query);
}

bool report_write(const struct report *report, const struct index *index, const struct query *query,
                  struct writer *out, struct error *err)
{
    if (report_needs_timeline(report, query) && !index->facts.has_timeline)
        return error_bad_index(err, "no timeline");
    CLEANUP(selection_deinit) struct selection selection = {0};
    enum default_threads fallback = report->extension ? DEFAULT_ALL_THREADS : DEFAULT_MAIN_THREAD;
    return selection_init(&selection, index, query, fallback, err) &&
           report->write(&selection, out, err);
}
