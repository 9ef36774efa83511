#include "parser/base/write_behind.h"

#include "parser/base/ring.h"
#include "parser/base/text.h"
#include "parser/base/writer.h"

enum { SLOTS = 32 };

struct slot {
    char storage[WRITER_BUFFER_BYTES + CACHE_LINE_BYTES];
    struct span bytes;
};

struct write_behind {
    int fd;
    struct ring ring;
    struct error error; // The thread sets it before it ends.
};

static void write_slots(void *context)
{
    struct write_behind *behind = context;
    for (const struct slot *slot; (slot = ring_begin_take(&behind->ring));) {
        if (!write_fully(behind->fd, slot->bytes.start, slot->bytes.length)) {
            error_from_errno(&behind->error, "Writing failed");
            return;
        }
        ring_end_take(&behind->ring);
    }
}

struct write_behind *write_behind_create(int fd, struct error *err)
{
    struct write_behind *behind = allocate(1, sizeof *behind, err);
    if (!behind)
        return NULL;
    behind->fd = fd;
    if (ring_start(&behind->ring, SLOTS, sizeof(struct slot), write_slots, behind, err))
        return behind;
    free(behind);
    return NULL;
}

void write_behind_destroy(struct write_behind *behind)
{
    if (behind)
        ring_stop(&behind->ring);
    free(behind);
}

bool write_behind_put(struct write_behind *behind, const void *bytes, size_t count,
                      struct error *err)
{
    struct slot *slot = ring_begin_put(&behind->ring);
    if (!slot)
        return write_behind_finish(behind, err);
    // The writer has placed the bytes within a cache line to suit the file; see shift_to_match().
    char *start = slot->storage + shift_to_match(slot->storage, (uintptr_t)bytes);
    slot->bytes = (struct span){memcpy(start, bytes, count), count};
    ring_end_put(&behind->ring);
    return true;
}

bool write_behind_finish(struct write_behind *behind, struct error *err)
{
    ring_stop(&behind->ring);
    if (behind->error.kind != ERROR_NONE)
        *err = behind->error;
    return behind->error.kind == ERROR_NONE;
}
