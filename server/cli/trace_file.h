// A trace named on the command line: plain, gzipped, or the only trace in a zip or a folder.
#pragma once
#include "parser/mapping/renaming.h"
#include "parser/write/report.h"
#include "server/cli/command.h"
#include "server/cli/trace_inputs.h"

// A mapping that is open for reading. All zeros stands for none.
struct mapping_file {
    const char *path;
    struct input input;
    uint64_t size_bytes; // 0 if it is not known.
    int fd;
    bool owns_fd;
};

// Opens a mapping.txt, or a temporary copy of the one in an AAB. A NULL path gives none.
MUST_CHECK bool mapping_file_init(struct mapping_file *mapping, const char *path,
                                  struct invocation *call, struct error *err);
void mapping_file_deinit(struct mapping_file *mapping);

// All zeros is an empty one.
struct trace_file {
    const struct index *index; // With the query's source.
    struct renaming *renaming; // NULL without a mapping.
    struct query query;        // The command's, with that renaming. It borrows from `call`.
};

// Reads the trace and its mapping, with a progress line if that takes long.
MUST_CHECK bool trace_file_init(struct trace_file *trace, const char *path,
                                enum index_detail detail, const struct mapping_file *mapping,
                                struct invocation *call, struct error *err);
void trace_file_deinit(struct trace_file *trace);

// The same as trace_file_init(), for an operand that has been opened.
MUST_CHECK bool trace_file_init_from(struct trace_file *trace, struct trace_inputs *inputs,
                                     enum index_detail detail, const struct mapping_file *mapping,
                                     struct invocation *call, struct error *err);

// Reads one of many inputs, without a mapping or a progress line. `trace` has only its query.
MUST_CHECK bool trace_file_read_quietly(struct trace_file *trace, struct trace_inputs *inputs,
                                        size_t number, enum index_detail detail, struct error *err);

// Reads one input of a list, in full detail. If only the mapping fails, `index` is set.
MUST_CHECK bool trace_file_init_listed(struct trace_file *trace, struct input_list *inputs,
                                       size_t number, const char *name,
                                       const struct mapping_file *mapping, struct invocation *call,
                                       struct error *err);

// Prints to standard error, with `name` as a prefix unless it is NULL.
void trace_file_print_warnings(const struct trace_file *trace, const char *name);

// Warns of a range past the trace's end, and of an --app or a --transform that matches no method.
MUST_CHECK bool trace_file_warn_of_query(const struct trace_file *trace, struct error *err);

// The packages of --app in which no trace of a set has had a method so far. All zeros is the start.
struct unseen_packages {
    bool has_seen_trace;
    ARRAY(char *) names;
};

void unseen_packages_deinit(struct unseen_packages *unseen);
MUST_CHECK bool unseen_packages_note(struct unseen_packages *unseen, const struct trace_file *trace,
                                     struct error *err);

// As trace_file_warn_of_query(), for a set whose traces have all been noted in `unseen`.
void warn_of_query_on_set(const struct merged_tree *merged, const struct unseen_packages *unseen);
