#include "parser/query/trace_warnings.h"

struct warning_list trace_warnings_list(const struct index *index, const struct renaming *renaming)
{
    struct warning_list warnings = renaming_warnings(renaming);
    const uint64_t *counts = index->metadata.warnings;
    for (enum warning warning = 0; warning < WARNING_COUNT; warning++)
        if (counts[warning])
            warning_list_add_repair(&warnings, warning, counts[warning],
                                    index->metadata.record_count);
    return warnings;
}
