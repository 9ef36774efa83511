#include "parser/read/read_ahead.h"

#include "parser/base/numbers.h"

#include <string.h>

enum { DIRECT_BYTES = 1 << 20, SLOTS = 16, SLOT_BYTES = 128 << 10 };

struct slot {
    char bytes[SLOT_BYTES];
    uint64_t offset;
    size_t count;
};

void read_ahead_deinit(struct read_ahead *ahead)
{
    ring_stop(&ahead->ring);
}

static void run_reader(void *context)
{
    struct read_ahead *ahead = context;
    uint64_t offset = ahead->first_offset;
    for (struct slot *slot; (slot = ring_begin_put(&ahead->ring));) {
        slot->offset = offset;
        if (!ahead->source.read_at(ahead->source.context, offset, slot->bytes, SLOT_BYTES,
                                   &slot->count, &ahead->error) ||
            !slot->count)
            break;
        offset += slot->count;
        ring_end_put(&ahead->ring);
    }
}

static bool read_from_ring(struct read_ahead *ahead, void *buffer, size_t capacity,
                           size_t *count_out, struct error *err)
{
    if (!ring_is_running(&ahead->ring)) {
        ahead->first_offset = ahead->offset;
        if (!ring_start(&ahead->ring, SLOTS, sizeof(struct slot), run_reader, ahead, err))
            return false;
    }
    const struct slot *slot = ring_begin_take(&ahead->ring);
    *count_out = 0;
    if (!slot) {
        if (ahead->error.kind != ERROR_NONE)
            *err = ahead->error;
        return ahead->error.kind == ERROR_NONE;
    }
    size_t used = (size_t)(ahead->offset - slot->offset);
    *count_out = min_u64(capacity, slot->count - used);
    memcpy(buffer, slot->bytes + used, *count_out);
    if (used + *count_out == slot->count)
        ring_end_take(&ahead->ring);
    return true;
}

static bool read_at(void *context, uint64_t offset, void *buffer, size_t capacity,
                    size_t *count_out, struct error *err)
{
    struct read_ahead *ahead = context;
    if (offset < ahead->offset) {
        read_ahead_deinit(ahead);
        *ahead = (struct read_ahead){.source = ahead->source};
    }
    bool was_read = offset < DIRECT_BYTES ? ahead->source.read_at(ahead->source.context, offset,
                                                                  buffer, capacity, count_out, err)
                                          : read_from_ring(ahead, buffer, capacity, count_out, err);
    ahead->offset += was_read ? *count_out : 0;
    return was_read;
}

struct input input_from_read_ahead(struct read_ahead *ahead)
{
    return (struct input){read_at, ahead};
}
