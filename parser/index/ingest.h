// Reads a trace once and writes its index.
#pragma once
#include "parser/index/format.h"
#include "parser/model/limits.h"
#include "parser/read/input.h"

struct ingest_options {
    struct trace_limits limits;
    enum index_detail detail;
    // Which app of a system trace to read: packages or process ids, with commas between them. If it
    // is NULL or empty, the trace decides.
    const char *app;
    // The file was accepted before, perhaps by an earlier release. If it does not tell its unit of
    // time, it is read without times instead of being refused.
    bool is_stored;
};

// Writes the index of `input` to `index_fd`, an empty file that stays the caller's. After a failure
// the file holds nothing of use. It may return before it has read the last byte of the input.
MUST_CHECK bool ingest(const struct input *input, const struct ingest_options *options,
                       int index_fd, struct error *err);
