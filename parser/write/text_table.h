// Columns of text for a terminal.
#pragma once
#include "parser/base/units.h"
#include "parser/base/writer.h"

// Writes two spaces and then `text`, padded to `width` characters: on its left, or on its right if
// `width` is negative. The text is our own.
void write_cell(struct writer *out, int width, const char *text);

// Writes our own `cells` for a terminal or as Markdown, and leaves the row open for one more.
void write_open_row(struct writer *out, bool is_markdown, const int *widths,
                    const char *const *cells, size_t count);

// The number of characters in UTF-8 text.
int text_width(const char *text);

// "12.3%"; "-" if there is no whole.
struct short_text format_share(uint64_t part, uint64_t whole);
