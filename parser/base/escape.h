// Writes text from traces and users so that it stays text, one function per destination.
// The text must be valid UTF-8. None of them writes a control character (see text.h) from the
// text, because any output can end up in a terminal.
#pragma once
#include "parser/base/text.h"
#include "parser/base/writer.h"

#include <jansson.h>

// With its quotes. "</" and "<!" are escaped too, so it cannot end an HTML script element.
void write_json_string(struct writer *out, const char *text);

// Writes `value` indented, with a line break after it. NULL counts as a failed allocation.
MUST_CHECK bool write_json_value(struct writer *out, const json_t *value, struct error *err);

// For HTML and SVG, in an element or a quoted attribute. Control characters become U+FFFD.
void write_markup_text(struct writer *out, const char *text);

// With its quotes. Control characters become U+FFFD, and a leading apostrophe keeps a spreadsheet
// from running the text as a formula.
void write_csv_field(struct writer *out, const char *text);

// For a value in a URL or in a header's parameter.
void write_url_text(struct writer *out, struct span text);

// Control characters become U+FFFD, so a name cannot move the cursor.
void write_terminal_text(struct writer *out, const char *text);
