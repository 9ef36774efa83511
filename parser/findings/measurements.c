#include "parser/findings/measurements.h"

#include "parser/base/statistics.h"

#include <math.h>
#include <stdio.h>

void measurements_deinit(struct measurements *list)
{
    for (size_t i = 0; i < list->items.count; i++)
        free(list->items.items[i].runs.items);
    free(list->items.items);
    string_set_deinit(&list->texts);
    string_set_deinit(&list->keys);
}

static struct span key_bytes(const uint32_t texts[3])
{
    return (struct span){(const char *)texts, 3 * sizeof *texts};
}

static struct measurement *find_or_create(struct measurements *list, struct measurement_key key,
                                          const char *unit, struct error *err)
{
    const uint32_t texts[] = {string_set_add(&list->texts, span_of(key.device), err),
                              string_set_add(&list->texts, span_of(key.benchmark), err),
                              string_set_add(&list->texts, span_of(key.name), err)};
    if (texts[0] == NO_INDEX || texts[1] == NO_INDEX || texts[2] == NO_INDEX)
        return NULL;
    const struct measurement fresh = {texts[0], texts[1], texts[2], .unit = unit};
    const uint32_t number = string_set_add(&list->keys, key_bytes(texts), err);
    return number != NO_INDEX &&
                   (number < list->items.count || array_push(&list->items, err, fresh))
               ? &list->items.items[number]
               : NULL;
}

bool measurements_add(struct measurements *list, const char *benchmark, const char *name,
                      const char *unit, double value, struct error *err)
{
    struct measurement *measurement =
        find_or_create(list, (struct measurement_key){"", benchmark, name}, unit, err);
    return measurement && array_push(&measurement->runs, err, value);
}

struct measurement_key measurements_key(const struct measurements *list,
                                        const struct measurement *measurement)
{
    return (struct measurement_key){measurements_text(list, measurement->device),
                                    measurements_text(list, measurement->benchmark),
                                    measurements_text(list, measurement->name)};
}

const struct measurement *measurements_find(const struct measurements *list,
                                            struct measurement_key key)
{
    const uint32_t texts[] = {string_set_find(&list->texts, span_of(key.device)),
                              string_set_find(&list->texts, span_of(key.benchmark)),
                              string_set_find(&list->texts, span_of(key.name))};
    const uint32_t number = string_set_find(&list->keys, key_bytes(texts));
    return number == NO_INDEX ? NULL : &list->items.items[number];
}

bool measurements_append(struct measurements *list, struct measurement_key key,
                         const struct measurement *other, struct error *err)
{
    struct measurement *measurement = find_or_create(list, key, other->unit, err);
    for (size_t i = 0; measurement && i < other->runs.count; i++)
        if (!array_push(&measurement->runs, err, other->runs.items[i]))
            return false;
    return measurement != NULL;
}

bool measurements_add_samples(struct measurements *list, const char *benchmark, const char *name,
                              const char *unit, double *samples, size_t count, struct error *err)
{
    static const unsigned percents[] = {50, 90, 95, 99};
    for (size_t i = 0; count && i < COUNT_OF(percents); i++) {
        char full_name[256];
        (void)snprintf(full_name, sizeof full_name, "%.240s.P%u", name, percents[i]);
        double value = percentile_of(samples, count, percents[i]);
        if (percents[i] != 50 && fabs(value) >= 1e-3 && fabs(value) < 1e6)
            value = round(value * 1e9) / 1e9; // Interpolating leaves noise in the last bits.
        if (!measurements_add(list, benchmark, full_name, unit, value, err))
            return false;
    }
    return true;
}

bool measurement_median(const struct measurement *measurement, double *median_out,
                        struct error *err)
{
    const size_t count = measurement->runs.count;
    CLEANUP(free_pointer) double *values = allocate(count, sizeof *values, err);
    if (!values)
        return false;
    memcpy(values, measurement->runs.items, count * sizeof *values);
    *median_out = percentile_of(values, count, 50);
    return true;
}
