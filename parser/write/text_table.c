#include "parser/write/text_table.h"

#include <stdio.h>

int text_width(const char *text)
{
    int width = 0;
    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

void write_cell(struct writer *out, int width, const char *text)
{
    int padding = abs(width) > text_width(text) ? abs(width) - text_width(text) : 0;
    write_format(out, "  %*s%s%*s", width > 0 ? padding : 0, "", text, width < 0 ? padding : 0, "");
}

void write_open_row(struct writer *out, bool is_markdown, const int *widths,
                    const char *const *cells, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_markdown)
            write_format(out, "| %s ", cells[i]);
        else
            write_cell(out, widths[i], cells[i]);
    write_unescaped(out, is_markdown ? "| " : "  ");
}

struct short_text format_share(uint64_t part, uint64_t whole)
{
    struct short_text share = {"-"};
    if (whole)
        (void)snprintf(share.text, sizeof share.text, "%.1f%%",
                       100.0 * (double)part / (double)whole);
    return share;
}
