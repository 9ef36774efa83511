// Follows the call paths to tell the changes that are a method's own from those that follow from
// its callers or callees.
#pragma once
#include "parser/compare/changes.h"

struct cause {
    uint32_t method;
    enum measure measure;
    uint32_t app_caller; // The app's nearest method above its most changed path, or NO_INDEX.
};

enum { MAX_CAUSES_OF_A_KIND = 3 };

// Changes of call counts come first, then changes of time. Each kind has the largest first.
struct causes {
    struct cause items[2 * MAX_CAUSES_OF_A_KIND];
    size_t count;
};

// Finds the causes of OUTCOME_REGRESSED or of OUTCOME_IMPROVED. It also sets `is_implied` of the
// methods whose overall outcome that is.
MUST_CHECK bool causes_find(struct changes *changes, enum outcome outcome,
                            struct causes *causes_out, struct error *err);

// The largest changes of self time that pass the absolute floor but were not found to be real: only
// rises, if the whole time rose by the relative floor. If they make up less than half of the
// largest such change of a total time, that one comes first.
struct causes causes_find_largest(const struct changes *changes);
