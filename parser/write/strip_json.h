// The viewer's strip of a system trace's launches and frames.
#pragma once
#include "parser/base/writer.h"
#include "parser/query/selection.h"

// Covers the whole trace. The query's `from_ns` only says which late frames are next and previous.
void write_strip_json(const struct selection *selection, struct writer *out);
