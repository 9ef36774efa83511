// Everything that can be written about a trace, in one table: query replies and export formats.
#pragma once
#include "parser/base/writer.h"
#include "parser/index/index.h"
#include "parser/merge/merged_tree.h"
#include "parser/query/parameters.h"

#include <jansson.h>

// A report is made either from a call tree alone, or from one trace's selection, which also has the
// timeline and the trace's properties.
typedef bool tree_writer(const struct tree *tree, const struct query *query, struct writer *out,
                         struct error *err);
typedef bool selection_writer(const struct selection *selection, struct writer *out,
                              struct error *err);

struct report {
    const char *content_type;
    const char *name;      // Of an export format. A reply has none of these three.
    const char *extension; // For an export's file name, such as "gecko.json".
    const char *summary;   // One line for a list of export formats.
    uint32_t parameters;   // For an export: its bit in the table of parameters, such as FOR_SVG.
    bool is_gzipped;       // The format is a gzip file, so the caller gives it a writer that gzips.
    bool reads_timeline;   // Even when the query has no range.
    bool uses_findings;    // So its default source is theirs; see findings_index().
    bool is_page;          // It needs the query's `page_code`, and a merged tree's `findings`.
    tree_writer *write_tree; // With both of these, one trace gets `write` and a set the other.
    selection_writer *write;
    tree_writer *write_merged; // In place of `write`, for the tree of a set's findings.
};

// The formats of `convert` and of the export route. The entry after the last has a NULL name.
extern const struct report export_formats[];

// Fails with ERROR_USAGE and a list of the formats.
MUST_CHECK const struct report *report_find_export(const char *name, struct error *err);

// The JSON replies, whose size does not grow with the trace unless a query asks for all rows.
extern const struct report methods_report;
extern const struct report method_report;
extern const struct report flame_report;
extern const struct report timeline_report;
extern const struct report findings_report;
extern const struct report metrics_report;

// Text for people, and CSV for spreadsheets.
extern const struct report info_text_report;
extern const struct report methods_text_report;
extern const struct report methods_csv_report;
extern const struct report metrics_csv_report;
extern const struct report method_text_report;
extern const struct report findings_text_report;
extern const struct report findings_markdown_report;

// The least that an index must hold to give the report quickly.
enum index_detail report_index_detail(const struct report *report, const struct query *query);

// Answers `query` from `index`. The caller finishes `out`. A query that does not fit the trace
// fails before anything is written.
MUST_CHECK bool report_write(const struct report *report, const struct index *index,
                             const struct query *query, struct writer *out, struct error *err);

// The object of `info --json`, owned by the caller. Of the query it uses app, mode and interval.
MUST_CHECK json_t *report_info(const struct index *index, const struct query *query,
                               struct error *err);

// Fails with ERROR_USAGE, and says why, if the report cannot be made of many traces. Otherwise it
// gives what the set must hold.
MUST_CHECK bool report_choose_content(const struct report *report, enum set_content *content_out,
                                      struct error *err);

// As report_write(), from a view of a set with that content.
MUST_CHECK bool report_write_merged(const struct report *report, const struct merged_tree *merged,
                                    struct writer *out, struct error *err);
