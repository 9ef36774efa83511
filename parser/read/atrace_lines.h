// The lines of ftrace's text format, and of the process lists that systrace adds.
#pragma once
#include "parser/read/system_trace.h"

// Set `system`, and zero the rest.
struct atrace_lines {
    struct system_reader *system;
    enum { LISTING_NOTHING, LISTING_PROCESSES, LISTING_THREADS } listing;
};

// Skips a line that it does not know. The line has no line end.
MUST_CHECK bool atrace_read_line(struct atrace_lines *lines, struct span line, struct error *err);
