// Writes text from traces and users safely into GitHub's Markdown.
#pragma once
#include "parser/base/writer.h"

// Writes a code span, in which nothing is markup, a link or a mention. In a table, a bar would end
// the cell even there, so it is escaped.
void write_markdown_code(struct writer *out, const char *text, bool is_in_table);

// A name in a report that has both forms: such a code span, or text for a terminal.
void write_report_name(struct writer *out, const char *name, bool is_markdown, bool is_in_table);

// Writes words into a table's cell. What stands between backticks becomes a code span, and
// punctuation elsewhere is escaped.
void write_markdown_prose(struct writer *out, const char *text);
