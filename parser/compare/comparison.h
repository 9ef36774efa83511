// Whether the head's runs are slower than the base's, and which method explains it.
#pragma once
#include "parser/compare/ranking.h"

enum verdict { VERDICT_NO_REGRESSION, VERDICT_REGRESSED, VERDICT_INCONCLUSIVE };

struct comparison {
    const struct runs *runs;   // Borrowed.
    const struct query *query; // Borrowed.
    struct changes changes;
    enum verdict verdict;

    // What keeps a verdict from being "no regression".
    size_t runs_needed; // On each side, if there are too few to test times; else 0.
    size_t incomplete_counts[SIDE_COUNT]; // Of runs; see run_is_incomplete().
    bool lacks_runs;                      // Too many of a side could not be compared.
    bool has_no_own_base;                 // Every run of the base is also one of the head.
    bool has_unfinished_launches;         // Most of the head's are, and none of the base's.
    bool needs_mappings;                  // Methods with shrunk names seem to have changed.

    struct causes causes;
    struct causes improvements;
    struct causes largest_changes; // If inconclusive, or if no section explains a regression.
    struct rankings rankings;

    const char *page_query; // Borrowed, and may be NULL. It names these very runs on a server.
};

// Each side must have a run. Runs that were recorded in different ways fail with ERROR_NO_MATCH.
// The query's search and order apply to the rankings alone. Call comparison_deinit() even if this
// fails.
MUST_CHECK bool comparison_init(struct comparison *comparison, const struct runs *runs,
                                const struct query *query, struct error *err);
void comparison_deinit(struct comparison *comparison);

// Whether more of the side's runs are incomplete than it is allowed.
static inline bool comparison_has_incomplete_side(const struct comparison *comparison,
                                                  enum side side)
{
    return comparison->incomplete_counts[side] >
           allowed_exceptions(comparison->runs->sides[side].count);
}

// The first half of comparison_init(), which leaves the rankings empty. Only the query's gate
// counts, so a copy of the result can be given any query with that gate, and its own rankings.
MUST_CHECK bool comparison_init_unranked(struct comparison *comparison, const struct runs *runs,
                                         const struct query *query, struct error *err);
