// The findings of one trace, for programs, a terminal and a pull request.
#pragma once
#include "parser/findings/findings.h"
#include "parser/write/report.h"

// The part of the findings that the query's `offset` and `limit` ask for.
static inline size_t findings_first_shown(const struct findings *findings,
                                          const struct query *query)
{
    return min_u64(query->offset, findings->count);
}

static inline size_t findings_end_of_shown(const struct findings *findings,
                                           const struct query *query)
{
    size_t first = findings_first_shown(findings, query);
    return query->limit ? first + min_u64(query->limit, findings->count - first) : findings->count;
}
