#include "parser/base/sort.h"

#include "parser/base/cancel.h"
#include "parser/base/memory.h"
#include "parser/base/numbers.h"

// So many items are sorted at once, in a few hundredths of a second. These runs are then merged.
enum { RUN_ITEMS = 1 << 15 };

struct sorting {
    size_t item_bytes;
    int (*compare)(const void *, const void *, void *);
    void *context;
    char *spare; // Room for the left one of two runs.
};

// Merges the sorted run at `to` with the one that follows it, from `right` to `end`.
static bool merge_runs(const struct sorting *by, char *to, const char *right, const char *end,
                       struct error *err)
{
    const char *left = by->spare;
    const char *left_end = mempcpy(by->spare, to, (size_t)(right - to));
    for (size_t step = 0; left < left_end && right < end; step++) {
        if (!cancel_check_step(step, err))
            return false;
        const char **next = by->compare(left, right, by->context) <= 0 ? &left : &right;
        to = mempcpy(to, *next, by->item_bytes);
        *next += by->item_bytes;
    }
    memcpy(to, left, (size_t)(left_end - left));
    return true;
}

bool sort_cancellable(void *items, size_t count, size_t item_bytes,
                      int (*compare)(const void *, const void *, void *), void *context,
                      struct error *err)
{
    char *bytes = items;
    for (size_t first = 0; first < count; first += RUN_ITEMS) {
        if (first && !cancel_check(err))
            return false;
        qsort_r(bytes + first * item_bytes, min_u64(count - first, RUN_ITEMS), item_bytes, compare,
                context);
    }
    if (count <= RUN_ITEMS)
        return true;
    CLEANUP(free_pointer) char *spare = allocate_unzeroed(count, item_bytes, err);
    if (spare == NULL)
        return false;
    const struct sorting by = {item_bytes, compare, context, spare};
    for (size_t run = RUN_ITEMS; run < count; run *= 2)
        for (size_t first = 0; first + run < count; first += 2 * run)
            if (!merge_runs(&by, bytes + first * item_bytes, bytes + (first + run) * item_bytes,
                            bytes + min_u64(first + 2 * run, count) * item_bytes, err))
                return false;
    return true;
}
