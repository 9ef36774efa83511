// The lists of methods in a comparison's reports.
#pragma once
#include "parser/compare/causes.h"

struct ranking {
    uint32_t *items; // Method numbers.
    size_t count;
};

struct rankings {
    struct ranking all;
    struct ranking added;    // In no run of the base and in at least half of the head's.
    struct ranking vanished; // The other way round.
};

// Lists the methods that match the query's search. ORDER_RELEVANCE puts the causes first, then
// other regressions and improvements. The other orders go by name, or by a column of one
// measure. Call rankings_deinit() even if this fails.
MUST_CHECK bool rankings_init(struct rankings *rankings, const struct changes *changes,
                              const struct causes *causes, const struct query *query,
                              struct error *err);
void rankings_deinit(struct rankings *rankings);

// The part of the list that the query's offset and limit leave.
struct ranking ranking_page(struct ranking list, const struct query *query);

// The place of the first method with that name, or NO_INDEX.
uint32_t ranking_locate(struct ranking list, const struct runs *runs, const char *name);

// The measure that a method's row shows: the one that the rows are sorted by, or else the one that
// says most about its change.
enum measure ranking_measure(const struct changes *changes, enum method_order order,
                             uint32_t method);
