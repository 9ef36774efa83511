#include "parser/write/markdown.h"

#include "parser/base/escape.h"
#include "parser/base/numbers.h"
#include "parser/base/text.h"
#include "parser/write/prose.h"

#include <stdio.h>

static void write_backticks(struct writer *out, size_t count)
{
    while (count--)
        write_char(out, '`');
}

void write_markdown_code(struct writer *out, const char *text, bool is_in_table)
{
    size_t longest_run = 0;
    for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
        longest_run = max_u64(longest_run, strspn(at, "`"));
    const char *padding = longest_run || !*text ? " " : "";
    write_backticks(out, longest_run + 1);
    write_unescaped(out, padding);
    while (*text) {
        size_t control = text_control_length(text);
        // Renderers disagree on whether a backslash before the escaped bar undoes the escape.
        if (control || (is_in_table && text_starts_with(text, "\\|")))
            write_unescaped(out, REPLACEMENT_CHARACTER);
        else if (is_in_table && *text == '|')
            write_unescaped(out, "\\|");
        else
            write_char(out, *text);
        text += control ? control : 1;
    }
    write_unescaped(out, padding);
    write_backticks(out, longest_run + 1);
}

void write_report_name(struct writer *out, const char *name, bool is_markdown, bool is_in_table)
{
    if (is_markdown)
        write_markdown_code(out, name, is_in_table);
    else
        write_terminal_text(out, name);
}

void write_markdown_prose(struct writer *out, const char *text)
{
    struct span rest = span_of(text);
    for (bool is_name = false; rest.length; is_name = !is_name) {
        const struct span part = span_split(&rest, '`');
        char piece[sizeof(struct prose)];
        (void)snprintf(piece, sizeof piece, "%.*s", (int)part.length, part.start);
        text_make_printable(piece);
        if (is_name)
            write_markdown_code(out, piece, true);
        for (const char *at = piece; !is_name && *at; at++) {
            if (strchr("\\*_~[]<>|&!#@$", *at))
                write_char(out, '\\');
            write_char(out, *at);
        }
    }
}
