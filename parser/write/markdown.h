// Text from traces and users in GitHub's Markdown.
#pragma once
#include "parser/base/writer.h"

// As a code span, in which nothing is markup, a link or a mention. In a table, a bar would end the
// cell even there, so it is escaped.
void write_markdown_code(struct writer *out, const char *text, bool is_in_table);
