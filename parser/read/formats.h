// The registry of input formats.
#pragma once
#include "parser/read/reader.h"

// The format of a file that begins with `start`. For any other file it gives NULL, with a message
// that says what the file is and what to do instead.
MUST_CHECK const struct trace_format *trace_format_detect(struct span start, struct error *err);
