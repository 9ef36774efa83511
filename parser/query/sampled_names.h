// A profiler of native stacks names one Java method in several ways: with a signature only where it
// ran compiled with debug information, and with a [DEDUPED] mark where it shares its code. The
// index keeps those names, since a mapping needs the signatures. This makes frames of them.
#pragma once
#include "parser/index/index.h"
#include "parser/query/frames.h"

struct sampled_names {
    ARRAY(char *) texts; // Owned.
    uint32_t *same_as;
};

void sampled_names_deinit(struct sampled_names *names); // Accepts a zeroed one.

// Replaces `*name` by a copy without its mark, which `names` owns, if it has one.
MUST_CHECK bool sampled_names_unmark(struct sampled_names *names, const char **name,
                                     struct error *err);

// Takes frames whose names have no marks. Puts back the marks that the index has, drops Java
// signatures, and fills `same_as` with the frames that are now equal.
MUST_CHECK bool sampled_names_apply(struct sampled_names *names, const struct index *index,
                                    struct frames *frames, struct error *err);
