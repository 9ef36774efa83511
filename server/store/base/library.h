// Loads a shared library when it is first needed. Only replicas use libpq and libcurl, and linking
// them would make every command load twenty more libraries at its start.
#pragma once
#include "parser/base/error.h"

#include <stddef.h>

struct library_function {
    const char *name;
    void *pointer; // The address of the function pointer to fill.
};

// `package` is what Debian calls the library. It stays loaded.
MUST_CHECK bool load_library(const char *file, const char *package,
                             const struct library_function *functions, size_t count,
                             struct error *err);
