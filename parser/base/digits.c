#include "parser/base/digits.h"

// Each macro lists the groups that begin with the digits in `d`. A macro cannot use itself, so each
// place needs its own.
// clang-format off
#define AFTER_THREE(d) \
    (d) | 0 << 24, (d) | 1 << 24, (d) | 2 << 24, (d) | 3 << 24, (d) | 4 << 24, \
    (d) | 5 << 24, (d) | 6 << 24, (d) | 7 << 24, (d) | 8 << 24, (d) | 9 << 24
#define AFTER_TWO(d) \
    AFTER_THREE((d) | 0 << 16), AFTER_THREE((d) | 1 << 16), AFTER_THREE((d) | 2 << 16), \
    AFTER_THREE((d) | 3 << 16), AFTER_THREE((d) | 4 << 16), AFTER_THREE((d) | 5 << 16), \
    AFTER_THREE((d) | 6 << 16), AFTER_THREE((d) | 7 << 16), AFTER_THREE((d) | 8 << 16), \
    AFTER_THREE((d) | 9 << 16)
#define AFTER_ONE(d) \
    AFTER_TWO((d) | 0 << 8), AFTER_TWO((d) | 1 << 8), AFTER_TWO((d) | 2 << 8), \
    AFTER_TWO((d) | 3 << 8), AFTER_TWO((d) | 4 << 8), AFTER_TWO((d) | 5 << 8), \
    AFTER_TWO((d) | 6 << 8), AFTER_TWO((d) | 7 << 8), AFTER_TWO((d) | 8 << 8), \
    AFTER_TWO((d) | 9 << 8)

const uint32_t digit_groups[GROUP_UNIT] = {
    AFTER_ONE(0), AFTER_ONE(1), AFTER_ONE(2), AFTER_ONE(3), AFTER_ONE(4),
    AFTER_ONE(5), AFTER_ONE(6), AFTER_ONE(7), AFTER_ONE(8), AFTER_ONE(9),
};
// clang-format on
