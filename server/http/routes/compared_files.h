// The stored files on the two sides of a comparison: traces, or benchmark results.
#pragma once
#include "parser/compare/comparison.h"
#include "server/http/core/job.h"

// All zeros but for `request` is an empty one.
struct compared_files {
    struct request *request;
    struct file_list sides[SIDE_COUNT];
    void *context; // For the steps of the caller's jobs.
};

void compared_files_deinit(struct compared_files *files);

// The value of the parameter `base` or `head`, or NULL if it is absent or empty.
const char *request_side_ids(const struct request *request, enum side side);

// Appends the files that the parameter `base` or `head` names. A trace that is not stored gets
// an entry with only its id, unless none is stored.
MUST_CHECK bool compared_files_find_by_id(struct compared_files *files,
                                          const struct file_kind *kind, enum side side,
                                          struct error *err);

// Gives the traces the mappings that the request names, if any.
MUST_CHECK bool compared_files_use_mappings(struct compared_files *traces, struct error *err);

// Whether the parameter selects, maps or judges. The others choose the runs, or what is shown.
bool parameter_shapes_comparison(const char *name);

// What follows "/compare?" to compare these very files with the request's selection and floors.
// The caller frees it. It needs no escaping in Markdown. A large side that a filter has chosen is
// written as a snapshot; see side_filter.h.
MUST_CHECK char *compared_files_page_query(const struct compared_files *files,
                                           bool adds_all_threads, struct error *err);

// Starts the job's reply in the request's format, with the status that `gate` asks for.
MUST_CHECK struct writer *job_begin_comparison(struct job *job, enum verdict verdict,
                                               struct error *err);

static inline bool request_wants_markdown(const struct request *request)
{
    return request_parameter_is(request, "format", "markdown");
}

static inline bool request_wants_html(const struct request *request)
{
    return request_parameter_is(request, "format", "html");
}

// Ends Markdown with a link to the comparison's page, if the server has a public address.
MUST_CHECK bool compared_files_write_link(const struct compared_files *files, struct writer *out,
                                          struct error *err);
