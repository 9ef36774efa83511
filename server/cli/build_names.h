// Names each of several builds by what sets its path apart: "812" for nights/812/results.json.
#pragma once
#include "parser/base/memory.h"

// The start is whole folders. The end is that too, or an extension, so that the builds 1.0 and 2.0
// keep their names.
struct shared_path_parts {
    size_t start_bytes;
    size_t end_bytes;
};

// There must be a path.
struct shared_path_parts shared_path_parts_of(text_list paths);

struct path_name {
    char text[1024]; // Printable UTF-8.
};

struct path_name build_name_of(const char *path, struct shared_path_parts shared);
