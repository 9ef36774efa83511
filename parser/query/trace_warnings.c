#include "parser/query/trace_warnings.h"

struct trace_warnings warnings_of_trace(const struct index *index, const struct renaming *renaming)
{
    struct trace_warnings warnings = {0};
    if (renaming)
        warnings.count = renaming_warnings(renaming, warnings.items);
    const uint64_t *counts = index->facts.warnings;
    for (enum warning warning = 0; warning < WARNING_COUNT; warning++)
        if (counts[warning])
            warnings.items[warnings.count++] = describe_warning(warning, counts[warning]);
    return warnings;
}
