// A table of methods for a page that has no server to ask.
#pragma once
#include "parser/query/tree.h"
#include "parser/write/json.h"

// The reply of `methods` for those with the most total time, each with its times on both clocks.
MUST_CHECK bool json_put_heaviest_methods(struct json *json, const char *key,
                                          const struct tree *tree, size_t max_rows,
                                          struct error *err);
