// Reads a trace once and writes its index.
#pragma once
#include "parser/model/limits.h"
#include "parser/read/input.h"

struct ingest_options {
    struct trace_limits limits;
    // Leaves out the timeline, which saves time. Such an index answers only queries for which
    // report_needs_timeline() is false, and is not worth storing.
    bool totals_only;
};

// Writes the index of `input` to `index_fd`, an empty file that stays the caller's. After a failure
// the file holds nothing of use. A trace may be refused, or be complete, before its last byte is
// read.
MUST_CHECK bool ingest(const struct input *input, const struct ingest_options *options,
                       int index_fd, struct error *err);
