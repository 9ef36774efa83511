#include "server/store/base/scratch_space.h"

#include "parser/base/units.h"

static bool check_fit(const struct scratch_space *space, uint64_t file_bytes, uint64_t total_bytes,
                      struct error *err)
{
    if (file_bytes > space->max_bytes)
        return error_set(err, ERROR_TOO_LARGE, "scratch_too_small",
                         "The file is larger than the server's scratch space of %s. Ask its "
                         "operator to raise --max-scratch.",
                         format_size(space->max_bytes).text);
    return total_bytes <= space->max_bytes ||
           error_set(err, ERROR_BUSY, "busy",
                     "Other uploads and exports fill the server's scratch space of %s. Try again "
                     "in a few seconds.",
                     format_size(space->max_bytes).text);
}

bool scratch_space_check(const struct scratch_space *space, uint64_t bytes, struct error *err)
{
    return check_fit(space, bytes, space->used_bytes + bytes, err);
}

bool scratch_share_grow(struct scratch_share *share, uint64_t added_bytes, struct error *err)
{
    uint64_t used_bytes = share->space->used_bytes;
    do {
        if (!check_fit(share->space, share->bytes + added_bytes, used_bytes + added_bytes, err))
            return false;
    } while (!atomic_compare_exchange_weak(&share->space->used_bytes, &used_bytes,
                                           used_bytes + added_bytes));
    share->bytes += added_bytes;
    return true;
}

void scratch_share_release(struct scratch_share *share)
{
    if (share->bytes)
        share->space->used_bytes -= share->bytes;
    share->bytes = 0;
}
