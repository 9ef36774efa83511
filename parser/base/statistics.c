#include "parser/base/statistics.h"

#include <stdlib.h>

static int compare_values(const void *left, const void *right)
{
    const double *a = left;
    const double *b = right;
    return (*a > *b) - (*a < *b);
}

void sort_doubles(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_values);
}

double percentile_of(double *values, size_t count, unsigned percent)
{
    sort_doubles(values, count);
    size_t below = (count - 1) * percent / 100;
    size_t hundredths = (count - 1) * percent % 100;
    if (hundredths == 50) // To the last bit what other tools give as the median.
        return (values[below] + values[below + 1]) / 2;
    return hundredths
               ? values[below] + (values[below + 1] - values[below]) * (double)hundredths / 100
               : values[below];
}

// Hoare's quickselect, for values of any arithmetic type.
#define SELECT_RANK(values, count, rank)                                                           \
    for (ptrdiff_t low = 0, high = (ptrdiff_t)(count)-1, place = (ptrdiff_t)(rank); low < high;) { \
        const __typeof__(*(values)) pivot = (values)[place];                                       \
        ptrdiff_t left = low;                                                                      \
        ptrdiff_t right = high;                                                                    \
        while (left <= right) {                                                                    \
            while ((values)[left] < pivot)                                                         \
                left++;                                                                            \
            while ((values)[right] > pivot)                                                        \
                right--;                                                                           \
            if (left <= right) {                                                                   \
                const __typeof__(pivot) swapped = (values)[left];                                  \
                (values)[left++] = (values)[right];                                                \
                (values)[right--] = swapped;                                                       \
            }                                                                                      \
        }                                                                                          \
        low = right < place ? left : low;                                                          \
        high = place < left ? right : high;                                                        \
    }

double select_median(double *values, size_t count)
{
    SELECT_RANK(values, count, count / 2)
    return values[count / 2];
}

void select_rank(uint64_t *values, size_t count, size_t rank)
{
    SELECT_RANK(values, count, rank)
}
