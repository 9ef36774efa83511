// Counts the methods, classes and inline caches of a profile.
#pragma once
#include "parser/profile/profile_file.h"

struct profile_counts {
    uint64_t methods; // Methods with any flag. In a text profile, all method rules.
    uint64_t by_flag[METHOD_FLAG_COUNT];
    uint64_t classes;
    uint64_t classes_not_preloaded;
    uint64_t sites;
    uint64_t by_kind[SITE_KIND_COUNT];
    uint64_t wildcards; // Text rules that have one.
};

struct profile_counts profile_counts_of_entry(const struct profile_entry *entry);
struct profile_counts profile_counts_of_file(const struct profile_file *file);
