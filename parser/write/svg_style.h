// The colours and fonts of a picture, which are those of the viewer.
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

// A style element with a class for each category's name, and page, heading, note, plain and dim.
void write_svg_style(struct writer *out, enum theme theme);
