// What all ART layouts share: the start of the binary header, and the text part with its properties
// and its tables of threads and methods.
#pragma once
#include "parser/model/recording.h"

// Set in the version of a file that was streamed.
enum { STREAMED_VERSION_BITS = 0xf0 };

// The version that follows "SLOW" at the start of `header`; NO_INDEX if it does not start that way.
uint32_t binary_header_version(struct span header);

// Reads the sections from "*version" to "*end", and what their properties say about the recording.
MUST_CHECK bool read_text_part(struct recording *recording, struct span text, struct error *err);

// Reads "id TAB class TAB name TAB signature …", with or without its line ending.
MUST_CHECK bool read_method_line(struct recording *recording, struct span line, struct error *err);

// The same without the id.
MUST_CHECK bool read_method_columns(struct recording *recording, uint64_t id, struct span columns,
                                    struct error *err);

// Records which clocks the trace has, once the text part has been read or is known to be missing.
void set_recording_clocks(struct recording *recording, bool has_both);

// Before March 2023, ART wrote a thread's whole id into the table but only its low 16 bits into the
// records. This fills the recording's `whole_thread_ids` from the table.
MUST_CHECK bool find_whole_thread_ids(struct recording *recording, struct error *err);
