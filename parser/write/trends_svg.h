// Series as one SVG picture, with a chart for each. It has no script and loads nothing, so it works
// in an <img>.
//
// The pages show this same picture. To find what is under the pointer, they read the attributes of
// each `g.series`: `data-plot` is its left, top, right and bottom in pixels, `data-range` the
// values at the bottom and at the top, and `data-builds` the number of builds, which share the
// width equally. Each `g.step` has its position among the series' steps as `data-step`.
#pragma once
#include "parser/base/writer.h"
#include "parser/model/kinds.h"
#include "parser/trends/series.h"

// Further series are only counted, so they need no runs.
enum { MAX_CHARTED_SERIES = 12 };

struct trend_picture {
    unsigned width_px;  // 0 for the default.
    unsigned height_px; // Of each series' chart; 0 for the default.
    enum theme theme;
    const char *title;   // Replaces the title of a lone series. May be NULL.
    size_t series_count; // How many series there are, if `trends` holds only the first ones.
};

MUST_CHECK bool write_trends_svg(const struct trends *trends, const struct trend_picture *picture,
                                 struct writer *out, struct error *err);
