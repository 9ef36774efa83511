// The stack samples of a Perfetto trace, with the names that tools may have appended for them.
#pragma once
#include "parser/base/text_buffer.h"
#include "parser/read/perfetto_sequence.h"
#include "parser/read/system_trace.h"

// All zeros is an empty one.
struct perfetto_samples {
    struct string_set
        symbols; // Each is a path, a line feed and a function. They number the frames.
    struct text_buffer key;
    struct text_buffer name;
    // From an obfuscated class or method, or from a path and an address, to its real name.
    struct string_set renamed;
    struct string_set real_names;
    ARRAY(uint32_t) real_name_of;
};

void samples_deinit(struct perfetto_samples *samples);

// Both are for the first pass.
MUST_CHECK bool samples_read_deobfuscation(struct perfetto_samples *samples, struct span mapping,
                                           struct error *err);
MUST_CHECK bool samples_read_symbols(struct perfetto_samples *samples, struct span module,
                                     struct error *err);

MUST_CHECK bool samples_read_sample(struct perfetto_samples *samples, struct system_reader *system,
                                    const struct sequence *sequence, struct span sample,
                                    uint64_t time_ns, struct error *err);
