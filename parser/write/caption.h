// One line that says what a table or a picture shows.
#pragma once
#include "parser/query/tree.h"

struct caption {
    char text[400]; // Valid UTF-8 without control characters, but not escaped.
};

// Such as "main · 1.00 s to 2.00 s · 480.1 ms of wall time · 519.9 ms idle hidden".
struct caption caption_describe(const struct tree *tree, const struct query *query);

// How that starts for a merged set: "Start-up in 480 traces, 20 left out".
struct caption caption_of_set(const struct merged_tree *merged);
