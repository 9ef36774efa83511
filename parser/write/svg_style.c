#include "parser/write/svg_style.h"

const struct category_style category_styles[CATEGORY_COUNT] = {
    {CATEGORY_APP, "App", {"#6fd39a", "#1c7549"}},
    {CATEGORY_ANDROID, "Android", {"#f3cf9e", "#76562b"}},
    {CATEGORY_ANDROIDX, "AndroidX", {"#f0e2a0", "#66602a"}},
    {CATEGORY_OTHER, "Other", {"#a9c8f0", "#33557f"}},
    {CATEGORY_KOTLIN, "Kotlin", {"#cdb9ee", "#57458a"}},
    {CATEGORY_JAVA, "Java", {"#9fdbe0", "#24636a"}},
    {CATEGORY_NATIVE, "Native", {"#d9c3b0", "#5c4a3d"}},
    {CATEGORY_BLOCKED, "Blocked", {"#f2a9a2", "#8f3b36"}},
    {CATEGORY_IDLE, "Idle", {"#e6e8eb", "#2b2f36"}},
};

static void write_colours(struct writer *out, bool is_dark)
{
    write_unescaped(
        out, is_dark
                 ? "text{fill:#f2f4f7}.note{fill:#a9b1bd}.page{fill:#14171c}.plain{fill:#3a404a}"
                 : "text{fill:#14171c}.note{fill:#59616e}.page{fill:#fff}.plain{fill:#d3d7dd}");
    for (size_t i = 0; i < CATEGORY_COUNT; i++)
        write_format(out, ".%s{fill:%s}", category_names[category_styles[i].category],
                     category_styles[i].colours[is_dark]);
}

void write_svg_style(struct writer *out, enum theme theme)
{
    write_unescaped(
        out,
        "<style>text{font:12px Helvetica,Arial,'Liberation Sans',sans-serif;pointer-events:none}"
        ".heading{font-size:15px;font-weight:600}.dim{opacity:.3}");
    write_colours(out, theme == THEME_DARK);
    if (theme == THEME_AUTO) {
        write_unescaped(out, "@media (prefers-color-scheme:dark){");
        write_colours(out, true);
        write_char(out, '}');
    }
    write_unescaped(out, "</style>\n");
}
