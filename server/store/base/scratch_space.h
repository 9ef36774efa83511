// Bounds the disk space of the files that wait for the network: uploads that are arriving, and
// exports that are being sent. Any thread may call any function.
#pragma once
#include "parser/base/error.h"

#include <stdatomic.h>
#include <stdint.h>

struct scratch_space {
    uint64_t max_bytes;
    atomic_uint_least64_t used_bytes;
};

// What one file takes of it.
struct scratch_share {
    struct scratch_space *space; // Borrowed.
    uint64_t bytes;
};

// Fails as scratch_share_grow() would for a new file of this size, but takes nothing.
MUST_CHECK bool scratch_space_check(const struct scratch_space *space, uint64_t bytes,
                                    struct error *err);

// Fails with ERROR_BUSY if other files take the space, or with ERROR_TOO_LARGE if it is too small
// for this file alone.
MUST_CHECK bool scratch_share_grow(struct scratch_share *share, uint64_t added_bytes,
                                   struct error *err);

// Accepts a zeroed share.
void scratch_share_release(struct scratch_share *share);
