// The text that all ART layouts share: properties, and the tables of threads and methods.
#pragma once
#include "parser/model/recording.h"

// Reads the sections from "*version" to "*end", and what their properties say about the recording.
MUST_CHECK bool read_text_part(struct recording *recording, struct span text, struct error *err);

// Reads "id TAB class TAB name TAB signature …", with or without its line ending.
MUST_CHECK bool read_method_line(struct recording *recording, struct span line, struct error *err);

// The same without the id.
MUST_CHECK bool read_method_columns(struct recording *recording, uint64_t id, struct span columns,
                                    struct error *err);

// Records which clocks the trace has, once the text part has been read or is known to be missing.
void settle_clocks(struct recording *recording, bool has_both);
