// Chooses the runs of one side of a comparison by labels, words and a time span.
#pragma once
#include "parser/base/writer.h"
#include "parser/compare/runs.h"
#include "server/http/core/request.h"

// The value of the parameter such as base_since, for the `suffix` "since". NULL if it is absent.
const char *request_side_parameter(const struct request *request, enum side side,
                                   const char *suffix);

bool request_has_side_filter(const struct request *request, enum side side);

// The filter borrows from the request.
MUST_CHECK bool request_side_filter(const struct request *request, enum side side,
                                    struct file_filter *filter_out, struct error *err);

// Lists the newest traces that pass the filter, as many as `runs` asks for. Without that,
// labels alone take a few, and words or dates all. Fails if there is none, or all are too many.
MUST_CHECK bool side_filter_find_traces(const struct request *request, enum side side,
                                        struct file_list *traces_out, struct error *err);

// Whether the request has a snapshot of this side, and `traces` are not those that it was made of.
bool side_snapshot_differs(const struct request *request, enum side side,
                           const struct file_list *traces);

// Writes parameters that choose these traces again, however many they are: the filter, with the
// span of their dates and a snapshot. That holds the time of their last upload and a hash of their
// ids.
void side_snapshot_write(const struct request *request, enum side side,
                         const struct file_list *traces, struct writer *out);
