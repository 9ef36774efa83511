// Scope cleanup, zeroed allocation and growable arrays.
#pragma once
#include "parser/base/error.h"

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Calls `function(&variable)` when the variable leaves its scope.
#define CLEANUP(function) __attribute__((cleanup(function)))

static inline void free_pointer(void *address)
{
    free(*(void **)address);
}

static inline void close_descriptor(const int *fd)
{
    if (*fd >= 0)
        close(*fd);
}

// Hands a descriptor out of a variable that has close_descriptor() as its cleanup.
static inline int take_descriptor(int *fd)
{
    int taken = *fd;
    *fd = -1;
    return taken;
}

enum { CACHE_LINE_BYTES = 64 };

// How far after `address` the byte at `file_offset` should go, so that both lie alike in their
// cache lines. On some processors the kernel copies five times as fast when they do.
static inline size_t shift_to_match(const void *address, uint64_t file_offset)
{
    return (size_t)((file_offset - (uintptr_t)address) % CACHE_LINE_BYTES);
}

// Zeroed room for `count` items, which may be 0. The caller frees it.
MUST_CHECK void *allocate(size_t count, size_t item_bytes, struct error *err);

// The same without the zeros, for a large array that is about to be filled.
MUST_CHECK void *allocate_unzeroed(size_t count, size_t item_bytes, struct error *err);

// A growable array. All zeros is an empty one; free `items` when done.
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

// Makes room for `extra` more items. Pointers into the array do not survive it.
#define array_reserve(array, extra, err)                                                           \
    ((array)->capacity - (array)->count >= (extra) ||                                              \
     array_grow(&(array)->items, &(array)->capacity, (array)->count + (extra),                     \
                sizeof((array)->items[0]), err))

// Appends the last argument, which may be a compound literal. False if memory ran out.
#define array_push(array, err, ...)                                                                \
    (array_reserve(array, 1, err) &&                                                               \
     ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true))

// The slow half of array_reserve(). `items_address` is the address of the array's pointer.
MUST_CHECK bool array_grow(void *items_address, size_t *capacity, size_t needed, size_t item_bytes,
                           struct error *err);
