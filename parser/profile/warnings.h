// What the user should know about a profile, in the shape of a trace's warnings.
#pragma once
#include "parser/profile/coverage.h"

struct warning_list profile_file_warnings(const struct profile_file *file);
struct warning_list listing_warnings(const struct listing *listing);
struct warning_list coverage_warnings(const struct coverage *coverage);
