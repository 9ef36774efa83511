// What the commands that report on traces share: reading the files, and writing a report.
#pragma once
#include "server/cli/trace_file.h"

// Reads the file that the operand names and its --mapping, and prints their warnings.
MUST_CHECK bool trace_command_read(struct invocation *call, enum index_detail detail,
                                   struct trace_file *trace, struct error *err);

// Reads the file, or merges many, and writes the report to where --output says, or to standard
// output. `max_bytes` is 0 for no limit.
MUST_CHECK bool trace_command_write(struct invocation *call, const struct report *report,
                                    uint64_t max_bytes, struct error *err);
