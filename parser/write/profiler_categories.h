// The categories as the Firefox Profiler shows them. Names, colours and order are those of its own
// ART importer.
#pragma once
#include "parser/query/frames.h"
#include "parser/write/json.h"

// Writes the "categories" of a profile's meta data. Only the processed format has subcategories.
void json_put_profiler_categories(struct json *json, const struct frames *frames,
                                  bool with_subcategories);
