// A synthetic trace of an invented app's start-up, for trying artflame without a device.
#pragma once
#include "parser/base/writer.h"
#include "parser/synth/outline.h"

// Writes the same bytes every time. The caller finishes `out`.
MUST_CHECK bool write_example_trace(struct writer *out, struct error *err);

// Another run of the same start-up.
MUST_CHECK bool write_example_variant(struct synth_variant variant, struct writer *out,
                                      struct error *err);

// A Perfetto trace: a cold launch, and then frames of which a few are late.
void write_example_system_trace(struct writer *out);
