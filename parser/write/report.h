// Everything that can be written about a trace, in one table: query replies and export formats.
#pragma once
#include "parser/base/writer.h"
#include "parser/index/index.h"
#include "parser/query/query.h"

#include <jansson.h>

struct selection;

struct report {
    const char *name;
    const char *content_type;
    const char *extension; // For an export's file name, such as "gecko.json"; NULL for a reply.
    const char *summary;   // One line for a list of export formats.
    bool is_gzipped;       // The format is a gzip file, so the caller gives it a writer that gzips.
    bool reads_timeline;   // Even when the query has no range.
    bool (*write)(const struct selection *selection, struct writer *out, struct error *err);
};

// The formats of `convert` and of the export route. The entry after the last has a NULL name.
extern const struct report export_formats[];

// Fails with ERROR_USAGE and a list of the formats.
MUST_CHECK const struct report *find_export_format(const char *name, struct error *err);

// The JSON replies, whose size does not grow with the trace unless a query asks for all rows.
extern const struct report methods_report;
extern const struct report method_report;
extern const struct report flame_report;
extern const struct report timeline_report;

// The same for people and spreadsheets.
extern const struct report info_text_report;
extern const struct report methods_text_report;
extern const struct report methods_csv_report;
extern const struct report method_text_report;

bool report_needs_timeline(const struct report *report, const struct query *query);

// Answers `query` from `index`. The caller finishes `out`. A query that does not fit the trace
// fails before anything is written.
MUST_CHECK bool report_write(const struct report *report, const struct index *index,
                             const struct query *query, struct writer *out, struct error *err);

// The object of `info --json`, owned by the caller. Of the query it uses app, mode and interval.
MUST_CHECK json_t *report_info(const struct index *index, const struct query *query,
                               struct error *err);
