#include "parser/write/svg_style.h"

#include "parser/base/escape.h"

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

static void write_colours(struct writer *out, bool is_dark, const struct svg_rules *rules)
{
    write_unescaped(
        out, is_dark
                 ? "text{fill:#f2f4f7}.note{fill:#a9b1bd}.page{fill:#14171c}.plain{fill:#3a404a}"
                 : "text{fill:#14171c}.note{fill:#59616e}.page{fill:#fff}.plain{fill:#d3d7dd}");
    for (size_t i = 0; i < CATEGORY_COUNT; i++)
        write_format(out, ".%s{fill:%s}", category_names[category_styles[i].category],
                     category_styles[i].colours[is_dark]);
    if (rules)
        write_unescaped(out, rules->colours[is_dark]);
}

static void write_style(struct writer *out, enum theme theme, const struct svg_rules *rules)
{
    write_unescaped(
        out,
        "<style>text{font:12px Helvetica,Arial,'Liberation Sans',sans-serif;pointer-events:none}"
        ".heading{font-size:15px;font-weight:600}.dim{opacity:.3}");
    if (rules)
        write_unescaped(out, rules->shapes);
    write_colours(out, theme == THEME_DARK, rules);
    if (theme == THEME_AUTO) {
        write_unescaped(out, "@media (prefers-color-scheme:dark){");
        write_colours(out, true, rules);
        write_char(out, '}');
    }
    write_unescaped(out, "</style>\n");
}

void write_svg_start(struct writer *out, unsigned width_px, unsigned height_px, enum theme theme,
                     const struct svg_rules *rules)
{
    write_format(out,
                 "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"%u\" "
                 "height=\"%u\" viewBox=\"0 0 %u %u\">\n",
                 width_px, height_px, width_px, height_px);
    write_style(out, theme, rules);
    write_unescaped(out, "<rect class=\"page\" width=\"100%\" height=\"100%\"/>");
}

void write_svg_text(struct writer *out, const char *classes, double x_px, double y_px,
                    const char *text)
{
    write_unescaped(out, "<text");
    if (*classes)
        write_format(out, " class=\"%s\"", classes);
    write_format(out, " x=\"%.1f\" y=\"%g\">", x_px, y_px);
    write_markup_text(out, text);
    write_unescaped(out, "</text>");
}
