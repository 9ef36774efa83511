// What all pictures share: their start, their text, and the viewer's colours and fonts.
#pragma once
#include "parser/base/writer.h"
#include "parser/model/kinds.h"

struct category_style {
    enum category category;
    const char *label;
    const char *colours[2]; // Light and dark.
};

// In the order of the legend.
extern const struct category_style category_styles[CATEGORY_COUNT];

// CSS that one kind of picture adds.
struct svg_rules {
    const char *shapes;
    const char *colours[2]; // Light and dark.
};

// Opens a picture and fills its background. Its one style element has a class for each category's
// name; page, heading, note, plain and dim; and `rules`, which may be NULL.
void write_svg_start(struct writer *out, unsigned width_px, unsigned height_px, enum theme theme,
                     const struct svg_rules *rules);

// Escapes `text`. `classes` may be empty.
void write_svg_text(struct writer *out, const char *classes, double x_px, double y_px,
                    const char *text);
