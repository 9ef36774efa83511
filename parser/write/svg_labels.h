// Fits a method's name into a box of a picture, where text cannot be measured.
#pragma once
#include <stddef.h>

struct label {
    char text[256]; // Valid UTF-8 without control characters, but not escaped.
};

// An upper estimate of the width of text in a 12 px sans-serif font.
double label_estimate_width_px(const char *text);

// The first that fits of the full name, "Class.method", "method" and a clipped method. Names that
// say nothing alone, such as "run", keep their class. Empty if nothing fits.
struct label label_fit_method(const char *name, double width_px);

// The text, clipped if it does not fit.
struct label label_fit(const char *text, double width_px);
