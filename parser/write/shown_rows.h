// The part of a list that a query's `offset` and `limit` ask for.
#pragma once
#include "parser/base/numbers.h"
#include "parser/query/query.h"

struct shown_rows {
    size_t first;
    size_t end;
};

static inline struct shown_rows shown_rows(size_t count, const struct query *query)
{
    const size_t first = min_u64(query->offset, count);
    return (struct shown_rows){first,
                               query->limit ? first + min_u64(query->limit, count - first) : count};
}
