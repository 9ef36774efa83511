// The files that the profile commands read: a profile, its app and a mapping.
#pragma once
#include "parser/write/profile_reports.h"
#include "server/cli/trace_file.h"

// All zeros is an empty one.
struct profile_input {
    struct profile_file file;
    struct app app;
    struct mapping_file mapping; // Of --mapping, or else the one inside an AAB.
};

// Reads the profile that the operand names, and the code of each --apk or else of its own
// container.
MUST_CHECK bool profile_input_read(struct profile_input *input, struct invocation *call,
                                   struct error *err);
void profile_input_deinit(struct profile_input *input);

// Starts reading `mapping` from its beginning. NULL if there is none.
const struct input *profile_input_mapping(struct profile_input *input);
