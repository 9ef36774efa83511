// What the user should know about a profile, in the shape of a trace's warnings.
#pragma once
#include "parser/profile/coverage.h"

struct profile_warnings {
    struct described_warning items[MAX_RENAMING_WARNINGS + 4];
    size_t count;
};

struct profile_warnings warnings_of_file(const struct profile_file *file);
struct profile_warnings warnings_of_listing(const struct listing *listing);
struct profile_warnings warnings_of_coverage(const struct coverage *coverage);
