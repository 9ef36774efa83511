// The flame graph that the pages draw, as columns with one entry for each node.
#pragma once
#include "parser/query/flame.h"
#include "parser/write/json.h"

// More columns for the nodes, such as the base's and the head's times in a comparison.
struct extra_columns {
    void (*put)(struct json *json, const struct flame *flame, const void *context); // May be NULL.
    const void *context;
    size_t node_bytes; // About how many bytes they take for one node.
};

// Shows the part of the tree that the query asks for, as finely as fits into one reply.
MUST_CHECK bool json_put_flame(struct json *json, const char *key, const struct tree *tree,
                               const struct query *query, struct extra_columns extra,
                               struct error *err);

// The whole tree top-down, however large that reply is, but with all except about `max_paths` of
// the heaviest call paths merged into blocks.
MUST_CHECK bool json_put_heaviest_flame(struct json *json, const char *key, const struct tree *tree,
                                        size_t max_paths, struct extra_columns extra,
                                        struct error *err);
