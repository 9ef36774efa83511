// Where the bytes of a file come from: a descriptor, memory, or whatever the caller provides.
#pragma once
#include "parser/base/error.h"

#include <stddef.h>
#include <stdint.h>

struct input {
    // Reads up to `capacity` bytes at `offset`, waiting for them if they are still arriving.
    // A count of 0 means the end. Reads go forward, but may start over from offset 0.
    bool (*read_at)(void *context, uint64_t offset, void *buffer, size_t capacity,
                    size_t *count_out, struct error *err);
    void *context;
};

struct memory_file {
    const void *bytes;
    size_t size;
};

// Both borrow their argument for as long as the input is used. `*fd` must be seekable.
struct input input_from_descriptor(int *fd);
struct input input_from_memory(struct memory_file *file);
