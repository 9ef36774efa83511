// A trace that a command was given: plain, gzipped, or the only one in a zip.
#pragma once
#include "parser/index/index.h"
#include "parser/mapping/renaming.h"

// All zeros is an empty one.
struct trace_file {
    struct index *index;
    struct renaming *renaming; // NULL without a mapping.
};

// Reads the trace, with a progress line if that takes long. Without its timeline it is read faster;
// see report_needs_timeline().
MUST_CHECK bool trace_file_init(struct trace_file *trace, const char *path, bool with_timeline,
                                struct error *err);
void trace_file_deinit(struct trace_file *trace);

MUST_CHECK bool trace_file_apply_mapping(struct trace_file *trace, const char *mapping_path,
                                         struct error *err);

// To standard error, each after `name` unless that is NULL.
void trace_file_print_warnings(const struct trace_file *trace, const char *name);
