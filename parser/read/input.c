#include "parser/read/input.h"

#include "parser/base/cancel.h"
#include "parser/base/numbers.h"

#include <errno.h>
#include <unistd.h>

static bool read_descriptor(void *context, uint64_t offset, void *buffer, size_t capacity,
                            size_t *count_out, struct error *err)
{
    const int *fd = context;
    if (!cancel_check(err))
        return false;
    ssize_t count = TEMP_FAILURE_RETRY(pread(*fd, buffer, capacity, (off_t)offset));
    if (count < 0)
        return error_from_errno(err, "Reading failed");
    *count_out = (size_t)count;
    return true;
}

struct input input_from_descriptor(int *fd)
{
    return (struct input){read_descriptor, fd};
}

static bool read_memory(void *context, uint64_t offset, void *buffer, size_t capacity,
                        size_t *count_out, struct error *err)
{
    (void)err;
    const struct memory_file *file = context;
    *count_out = min_u64(capacity, saturating_sub(file->size, offset));
    if (*count_out)
        memcpy(buffer, (const char *)file->bytes + offset, *count_out);
    return true;
}

struct input input_from_memory(struct memory_file *file)
{
    return (struct input){read_memory, file};
}
