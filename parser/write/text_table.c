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

struct short_text format_share(uint64_t part, uint64_t whole)
{
    struct short_text share = {"-"};
    if (whole)
        (void)snprintf(share.text, sizeof share.text, "%.1f%%",
                       100.0 * (double)part / (double)whole);
    return share;
}
