// The files of static/ and templates/, compiled into the program by `embed-assets`.
#pragma once
#include <stddef.h>

struct asset {
    const char *path; // From the top of the source tree, such as "static/viewer.css".
    const char *start;
    const char *end; // One past the last byte, where a NUL stands.
};

// Sorted by path. The entry after the last has a NULL path.
extern const struct asset assets[];
