#include "parser/results/metric_names.h"

#include "parser/base/memory.h"
#include "parser/base/text.h"

static const struct {
    const char *suffix;
    const char *unit;
} units[] = {
    {"Ns", "ns"}, {"Ms", "ms"},   {"Count", "count"}, {"Kb", "kB"},
    {"Uw", "uW"}, {"Uws", "uWs"}, {"Mah", "mAh"},
};

static const char *const without_direction[] = {"frameCount", "batteryStartMah", "batteryEndMah"};

static struct span without_percentile(const char *name)
{
    const char *dot = strrchr(name, '.');
    uint64_t percent;
    return dot && dot[1] == 'P' && span_to_u64(span_of(dot + 2), 10, &percent)
               ? (struct span){name, (size_t)(dot - name)}
               : span_of(name);
}

struct metric_traits metric_traits_of(const char *name)
{
    const struct span base = without_percentile(name);
    struct metric_traits traits = {.unit = ""};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (span_ends_with(base, units[i].suffix))
            traits = (struct metric_traits){units[i].unit, .is_lower_better = true};
    for (size_t i = 0; i < COUNT_OF(without_direction); i++)
        traits.is_lower_better &= !span_equals(base, without_direction[i]);
    return traits;
}

bool metric_is_of_microbenchmark(const char *name)
{
    return strcmp(name, "timeNs") == 0 || strcmp(name, "allocationCount") == 0;
}
