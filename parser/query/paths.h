// Finds call paths of a flame graph without laying it out, however little time they have.
#pragma once
#include "parser/base/id_map.h"
#include "parser/query/tree.h"

// Bottom-up keys start from this, so that they differ from top-down ones.
#define BOTTOM_UP_KEY UINT64_C(1)

enum path_mark { MARK_OPEN = 1, MARK_ON_SELECTED_PATH = 2 };

// Gives the keys of the query's open and selected paths their marks, and their ancestors too.
MUST_CHECK bool paths_mark(const struct tree *tree, const struct query *query, bool bottom_up,
                           struct id_map *marks, struct error *err);

// With `find`, gives the key of the match after or before the selected one, from the heaviest to
// the lightest and round again. Otherwise gives that of the heaviest path of `method`. It is 0 if
// there is none. Bottom-up, a method is among the callers of all that it calls, so only one of its
// paths counts: its place in the first row, or else the way up from a heavy callee. The selected
// match is then that of `method`.
MUST_CHECK bool paths_find(const struct tree *tree, const struct query *query, bool bottom_up,
                           uint64_t *key_out, struct error *err);
