// A synthetic trace in memory, in no particular file format.
#pragma once
#include "parser/base/memory.h"

#include <stdint.h>

enum synth_action { SYNTH_ENTER, SYNTH_EXIT, SYNTH_UNWIND, SYNTH_UNUSED_ACTION };

struct synth_record {
    uint64_t method_id; // A multiple of 4.
    uint64_t wall_ns;
    uint64_t cpu_ns;
    uint32_t thread_id;
    enum synth_action action;
};

struct synth_name {
    uint64_t id;
    char *text; // Owned. For a method: class, name, signature and source file, between tabs.
};

// All zeros is an empty one.
struct synth_trace {
    ARRAY(struct synth_name) threads;
    ARRAY(struct synth_name) methods;
    ARRAY(struct synth_record) records;
    uint64_t elapsed_ns;
    bool overflow;
    const char *properties; // Borrowed: whole "key=value" lines for the summary, or NULL.
};

void synth_trace_deinit(struct synth_trace *trace);

MUST_CHECK bool synth_trace_add_thread(struct synth_trace *trace, uint32_t id, const char *name,
                                       struct error *err);

// `method` is "class.name(signature)result", or "class.name" for the signature "()V".
MUST_CHECK bool synth_trace_add_method(struct synth_trace *trace, uint64_t id, const char *method,
                                       struct error *err);

// Finds the method, or adds it with the next id. It searches the whole table, so it suits
// hundreds of methods, not millions.
MUST_CHECK bool synth_trace_method_id(struct synth_trace *trace, const char *method,
                                      uint64_t *id_out, struct error *err);

// Appends the record, and makes the elapsed time reach it.
MUST_CHECK bool synth_trace_add_record(struct synth_trace *trace, struct synth_record record,
                                       struct error *err);
