#include "parser/model/limits.h"

#include "parser/base/units.h"

bool limit_check_count(uint64_t count, uint64_t max, const char *what, struct error *err)
{
    return count <= max ||
           error_set(err, ERROR_TOO_LARGE, "trace_too_complex",
                     "The trace has more than %s %s, which is the limit. Record for a shorter "
                     "time, or by sampling.",
                     format_count(max).text, what);
}

bool error_too_many_name_bytes(struct error *err, uint64_t max_bytes)
{
    return error_set(err, ERROR_TOO_LARGE, "trace_too_complex",
                     "The trace's tables of names are larger than %s, which is the limit.",
                     format_size(max_bytes).text);
}

bool error_unpacks_too_large(struct error *err, uint64_t max_bytes)
{
    return error_set(err, ERROR_TOO_LARGE, "unpacked_too_large",
                     "The file unpacks to more than %s, which is the limit.",
                     format_size(max_bytes).text);
}
