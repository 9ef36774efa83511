// Many trace files as one, for the commands that take several files, a zip or a folder.
#pragma once
#include "server/cli/trace_file.h"

// Merges the traces of all operands, and writes the report to the output, which is open. `first`
// lists the first operand if that has been opened already, and is otherwise NULL.
MUST_CHECK bool merge_files_write(struct invocation *call, const struct report *report,
                                  struct trace_inputs *first, struct error *err);
