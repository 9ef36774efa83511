#include "parser/compare/run_values.h"

#include "parser/base/digits.h"

enum { MAX_PACKED_BYTES = 5 + MEASURE_COUNT * 10 };

bool run_values_add(struct run_values *values, uint32_t run, const uint64_t measures[MEASURE_COUNT],
                    struct error *err)
{
    if (!array_reserve(&values->bytes, MAX_PACKED_BYTES, err))
        return false;
    char *end = put_varint(values->bytes.items + values->bytes.count, run - values->last_run);
    for (enum measure measure = 0; measure < MEASURE_COUNT; measure++)
        end = put_varint(end, measures[measure]);
    values->bytes.count = (size_t)(end - values->bytes.items);
    values->last_run = run;
    return true;
}

void run_values_unpack(const struct run_values *values, enum measure measure, size_t run_count,
                       uint64_t *by_run_out)
{
    memset(by_run_out, 0, run_count * sizeof *by_run_out);
    if (!values->bytes.count)
        return;
    struct cursor in = cursor_over(values->bytes.items, values->bytes.count);
    for (uint64_t run = 0; cursor_left(&in);) {
        run += cursor_uleb128(&in, "run");
        for (enum measure each = 0; each < MEASURE_COUNT; each++) {
            const uint64_t value = cursor_uleb128(&in, "measure");
            if (each == measure)
                by_run_out[run] = value;
        }
    }
}
