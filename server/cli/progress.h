// A line on the terminal that shows how much of a file has been read.
#pragma once
#include "parser/read/input.h"

struct progress {
    struct input source;
    const char *name;
    uint64_t size_bytes;
    uint64_t due_ns; // Of the next update.
    bool is_shown;
};

// An input that reads `source` and, once that has taken a while, shows the line on standard error.
// Where that is not a terminal, it is `source` itself. `progress` must outlive it.
struct input progress_start(struct progress *progress, struct input source, const char *name,
                            uint64_t size_bytes);

// Wipes the line.
void progress_end(struct progress *progress);
