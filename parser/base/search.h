// Sorting and binary search of arrays that may be empty.
#pragma once
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

// Sorts an ARRAY. Unlike qsort(), it accepts one that was never allocated.
#define array_sort(array, compare)                                                                 \
    ((array)->count ? qsort((array)->items, (array)->count, sizeof *(array)->items, compare)       \
                    : (void)0)

// Compares two items of an array of strings.
static inline int compare_texts(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

// Keeps the largest items in a list, which has `count` of a fixed number of `items`, largest first.
// `size_of` takes an item and gives its size. Of equal items, the earlier stays ahead.
#define keep_largest(list, item, size_of)                                                          \
    do {                                                                                           \
        const size_t room_ = sizeof(list)->items / sizeof *(list)->items;                          \
        size_t place_ = (list)->count;                                                             \
        for (; place_ && size_of((list)->items[place_ - 1]) < size_of(item); place_--)             \
            if (place_ < room_)                                                                    \
                (list)->items[place_] = (list)->items[place_ - 1];                                 \
        if (place_ < room_)                                                                        \
            (list)->items[place_] = (item);                                                        \
        (list)->count += (list)->count < room_;                                                    \
    } while (0)

// The first `i` below `count` for which the condition holds, or `count`. It must hold for all
// later ones too.
#define FIRST_WHERE(i, count, ...)                                                                 \
    ({                                                                                             \
        size_t low_ = 0;                                                                           \
        for (size_t high_ = (count); low_ < high_;) {                                              \
            size_t i = low_ + (high_ - low_) / 2;                                                  \
            if (__VA_ARGS__)                                                                       \
                high_ = i;                                                                         \
            else                                                                                   \
                low_ = i + 1;                                                                      \
        }                                                                                          \
        low_;                                                                                      \
    })
