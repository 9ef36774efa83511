// A line on the terminal that shows how much of a file has been read.
#pragma once
#include "parser/read/input.h"

struct progress {
    struct input source;
    const char *name;
    uint64_t size_bytes;
    uint64_t due_ns; // When to draw the line next.
    bool is_shown;
};

// Wraps `source` in an input that shows the line on standard error once reading has taken a while.
// Returns `source` itself if standard error is not a terminal, or the size is 0 for unknown.
// `progress` must outlive the result.
struct input progress_start(struct progress *progress, struct input source, const char *name,
                            uint64_t size_bytes);

// Wipes the line.
void progress_end(struct progress *progress);

// The same line for work that is counted in items, such as "Merging [###...] 12 of 40 traces".
struct count_progress {
    const char *verb;
    const char *noun;
    size_t total_count;
    size_t done_count;
    struct progress line;
};

struct count_progress count_progress_start(const char *verb, const char *noun, size_t total_count);

// Draws the line, if standard error is a terminal and it is due.
void count_progress_show(struct count_progress *progress);
