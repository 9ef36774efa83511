// Sorting and binary search of arrays that may be empty.
#pragma once
#include <stddef.h>
#include <stdlib.h>

// Sorts an ARRAY. Unlike qsort(), it accepts one that was never allocated.
#define array_sort(array, compare)                                                                 \
    ((array)->count ? qsort((array)->items, (array)->count, sizeof *(array)->items, compare)       \
                    : (void)0)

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
