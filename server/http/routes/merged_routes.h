// What the routes about one trace do when "merged" stands in place of its id.
#pragma once
#include "parser/write/report.h"
#include "server/http/core/job.h"
#include "server/http/core/set_choice.h"

// `class` and `reply` are those that the report would have for one trace.
MUST_CHECK bool answer_merged_report(struct request *request, const struct report *report,
                                     enum job_class class, struct job_reply reply,
                                     struct error *err);

MUST_CHECK bool answer_merged_info(struct request *request, struct error *err);

// For the running merges or comparisons of this choice of traces. NULL stands for one that has
// none.
MUST_CHECK bool answer_merge_progress(struct request *request, const char *choice,
                                      struct error *err);
