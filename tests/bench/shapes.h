// The kinds of run that the benchmark's traces record.
#pragma once
#include "tests/support/encoder.h"

struct run {
    uint64_t wanted_records; // A shape goes a little past it, to close its calls.
    uint64_t random_state;
    struct encoder *encoder; // Borrowed. With NULL, records are only counted.
    uint64_t record_count;
    uint64_t latest_ns;
    struct synth_record *last_records; // Of each thread, while a shape plays.
};

struct shape {
    const char *name;
    uint32_t thread_count;
    uint32_t method_count;
    uint32_t id_step; // Between the ids of two methods.
    bool (*play)(const struct shape *shape, struct run *run, struct error *err);
};

// The entry after the last has a NULL name.
extern const struct shape shapes[];

MUST_CHECK bool shape_name_all(const struct shape *shape, struct synth_trace *tables,
                               struct error *err);
MUST_CHECK bool shape_play(const struct shape *shape, struct run *run, struct error *err);
