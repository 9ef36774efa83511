// Writes text from traces and users so that it stays text, one function per destination.
// The text must be valid UTF-8.
#pragma once
#include "parser/base/writer.h"

// With its quotes. "</" and "<!" are escaped too, so it cannot end an HTML script element.
void write_json_string(struct writer *out, const char *text);

// For HTML and SVG, in an element or a quoted attribute. Control characters become U+FFFD.
void write_markup_text(struct writer *out, const char *text);

// With its quotes. A leading apostrophe keeps a spreadsheet from running it as a formula.
void write_csv_field(struct writer *out, const char *text);

// Control characters become U+FFFD, so a name cannot move the cursor.
void write_terminal_text(struct writer *out, const char *text);
