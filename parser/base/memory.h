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

// Moves a descriptor out of a variable whose cleanup is close_descriptor(), so that it stays open.
static inline int take_descriptor(int *fd)
{
    int taken = *fd;
    *fd = -1;
    return taken;
}

enum { CACHE_LINE_BYTES = 64 };

// Returns the padding to add to `address` so that it has the same offset within a cache line as
// `file_offset`. On some processors the kernel then copies five times as fast.
static inline size_t shift_to_match(const void *address, uint64_t file_offset)
{
    return (size_t)((file_offset - (uintptr_t)address) % CACHE_LINE_BYTES);
}

// Hints that the memory `ahead_bytes` after `address` will soon be written. It need not exist.
static inline void prefetch_for_writing(const void *address, size_t ahead_bytes)
{
    __builtin_prefetch((const char *)address + ahead_bytes, 1);
}

// Allocates `count` zeroed items; `count` may be 0. The caller frees them.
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

typedef ARRAY(const char *) text_list;

// Reserves space for `extra` more items. This invalidates pointers into the array.
#define array_reserve(array, extra, err)                                                           \
    ((array)->capacity - (array)->count >= (extra) ||                                              \
     array_grow(&(array)->items, &(array)->capacity, (array)->count + (extra),                     \
                sizeof((array)->items[0]), err))

// Appends the last argument, which may be a compound literal. False if memory ran out.
#define array_push(array, err, ...)                                                                \
    (array_reserve(array, 1, err) &&                                                               \
     ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true))

#define array_bytes(array) ((array)->capacity * sizeof((array)->items[0]))

// The slow half of array_reserve(). `items_address` is the address of the array's pointer.
MUST_CHECK bool array_grow(void *items_address, size_t *capacity, size_t needed, size_t item_bytes,
                           struct error *err);
