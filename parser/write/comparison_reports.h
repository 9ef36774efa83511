// A comparison for programs, a terminal and a pull request. `limit` is the most rows of each list,
// or 0 for all.
#pragma once
#include "parser/base/writer.h"
#include "parser/compare/comparison.h"

MUST_CHECK bool write_comparison_json(const struct comparison *comparison, uint64_t limit,
                                      bool with_flame, struct writer *out, struct error *err);
void write_comparison_text(const struct comparison *comparison, uint64_t limit, struct writer *out);
void write_comparison_markdown(const struct comparison *comparison, uint64_t limit,
                               struct writer *out);

static inline size_t shown_count(struct ranking list, uint64_t limit)
{
    return limit ? min_u64(list.count, limit) : list.count;
}
