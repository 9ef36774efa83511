// Something to try without a phone: a synthetic trace of the start-up of an invented app.
#pragma once
#include "parser/base/writer.h"

// Writes the same bytes every time. The caller finishes `out`.
MUST_CHECK bool write_example_trace(struct writer *out, struct error *err);
