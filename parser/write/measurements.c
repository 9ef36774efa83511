#include "parser/write/measurements.h"

#include "parser/findings/metrics.h"
#include "parser/write/json.h"
#include "parser/write/text_table.h"
#include "parser/write/trend_words.h"
#include "parser/write/writers.h"

#include <math.h>
#include <stdio.h>

enum { NUMBER_WIDTH = 9 };

// A run reads back as the number that was measured. Seventeen digits always do that, but fifteen
// look better where they are enough.
static void write_exact(struct writer *out, double value)
{
    char text[32];
    for (int digits = 15; digits <= 17; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, value);
        if (!islessgreater(strtod(text, NULL), value))
            break;
    }
    write_unescaped(out, text);
}

static void put_exact(struct json *json, const char *key, double value)
{
    json_key(json, key);
    write_exact(json->out, value);
}

// Leaves the object open.
static void open_measurement(struct json *json, const struct measurements *list,
                             const struct measurement *measurement)
{
    const struct measurement_key key = measurements_key(list, measurement);
    json_open(json, NULL, '{');
    json_put_text(json, "benchmark", *key.benchmark ? key.benchmark : NULL);
    if (*key.device)
        json_put_text(json, "device", key.device);
    json_put_text(json, "name", key.name);
    json_put_text(json, "unit", *measurement->unit ? measurement->unit : NULL);
}

static void put_checks(struct json *json, const struct measurements *list,
                       const budget_checks *checks)
{
    json_open(json, "budgets", '[');
    for (size_t i = 0; i < checks->count; i++) {
        open_measurement(json, list, checks->items[i].measurement);
        json_put_real(json, "median", checks->items[i].median);
        json_put_real(json, "max", checks->items[i].max);
        json_put_flag(json, "exceeded", checks->items[i].is_exceeded);
        json_close(json, '}');
    }
    json_close(json, ']');
}

bool write_checked_measurements_json(const struct measurements *list, const budget_checks *checks,
                                     struct writer *out, struct error *err)
{
    struct json json = {.out = out};
    json_open(&json, NULL, '{');
    json_open(&json, "metrics", '[');
    for (size_t i = 0; i < list->items.count; i++) {
        const struct measurement *measurement = &list->items.items[i];
        double median;
        if (!measurement_median(measurement, &median, err))
            return false;
        open_measurement(&json, list, measurement);
        JSON_COLUMN(&json, "runs", measurement->runs, put_exact, *item);
        json_put_real(&json, "median", median);
        json_close(&json, '}');
    }
    json_close(&json, ']');
    if (checks->count)
        put_checks(&json, list, checks);
    write_unescaped(out, "}\n");
    return true;
}

bool write_measurements_json(const struct measurements *list, struct writer *out, struct error *err)
{
    return write_checked_measurements_json(list, &(budget_checks){0}, out, err);
}

bool write_measurements_csv(const struct measurements *list, struct writer *out, struct error *err)
{
    (void)err;
    bool has_devices = false;
    for (size_t i = 0; i < list->items.count; i++)
        has_devices |= *measurements_text(list, list->items.items[i].device) != '\0';
    write_format(out, "benchmark,name,unit,run,value%s\n", has_devices ? ",device" : "");
    for (size_t i = 0; i < list->items.count; i++) {
        const struct measurement *measurement = &list->items.items[i];
        for (size_t run = 0; run < measurement->runs.count; run++) {
            write_csv_field(out, measurements_text(list, measurement->benchmark));
            write_char(out, ',');
            write_csv_field(out, measurements_text(list, measurement->name));
            write_format(out, ",%s,%zu,", measurement->unit, run);
            write_exact(out, measurement->runs.items[run]);
            if (has_devices) {
                write_char(out, ',');
                write_csv_field(out, measurements_text(list, measurement->device));
            }
            write_char(out, '\n');
        }
    }
    return true;
}

static void write_number(struct writer *out, const struct measurement *measurement, double value)
{
    struct short_text text;
    bool is_whole = strcmp(measurement->unit, "count") == 0 && fabs(value - round(value)) < 0.05;
    if (fabs(value) >= 1e15 || (!is_whole && fabs(value) < 1 && fabs(value) > 0))
        (void)snprintf(text.text, sizeof text.text, "%.2g", value);
    else
        (void)snprintf(text.text, sizeof text.text, "%.*f", is_whole || value >= 1e5 ? 0 : 1,
                       value);
    write_cell(out, NUMBER_WIDTH, text.text);
}

// People are spared the rows of times that are 0 in every run, as when a rule found nothing.
static bool write_row(const struct measurements *list, const struct measurement *measurement,
                      struct writer *out, struct error *err)
{
    double least = INFINITY;
    double most = -INFINITY;
    for (size_t run = 0; run < measurement->runs.count; run++) {
        least = fmin(least, measurement->runs.items[run]);
        most = fmax(most, measurement->runs.items[run]);
    }
    double median;
    if (least >= 0 && most <= 0 && strcmp(measurement->unit, "ms") == 0)
        return true;
    if (!measurement_median(measurement, &median, err))
        return false;
    write_number(out, measurement, median);
    write_number(out, measurement, least);
    write_number(out, measurement, most);
    write_format(out, "  %4zu  ", measurement->runs.count);
    write_terminal_text(out, measurements_text(list, measurement->name));
    write_char(out, '\n');
    return true;
}

static int compare_by_benchmark(const void *left, const void *right)
{
    const struct measurement *a = *(const struct measurement *const *)left;
    const struct measurement *b = *(const struct measurement *const *)right;
    int order = compare_u64(a->device, b->device);
    order = order ? order : compare_u64(a->benchmark, b->benchmark);
    return order ? order : (a > b) - (a < b);
}

bool write_measurements_text(const struct measurements *list, struct writer *out, struct error *err)
{
    const size_t count = list->items.count;
    CLEANUP(free_pointer) const struct measurement **rows = allocate(count, sizeof(void *), err);
    if (!rows)
        return false;
    for (size_t i = 0; i < count; i++)
        rows[i] = &list->items.items[i];
    qsort(rows, count, sizeof(void *), compare_by_benchmark);
    for (size_t i = 0; i < count; i++) {
        if (!i || rows[i]->benchmark != rows[i - 1]->benchmark ||
            rows[i]->device != rows[i - 1]->device) {
            const char *benchmark = measurements_text(list, rows[i]->benchmark);
            const char *device = measurements_text(list, rows[i]->device);
            write_unescaped(out, i ? "\n" : "");
            write_terminal_text(out, benchmark);
            write_unescaped(out, *device ? " on " : "");
            write_terminal_text(out, device);
            write_unescaped(out, *benchmark ? "\n" : "");
            write_unescaped(out, "     Median        Min        Max  Runs  Metric\n");
        }
        if (!write_row(list, rows[i], out, err))
            return false;
    }
    return true;
}

// The numbers are not rounded much, so that a median which is just above its limit shows that.
static void write_check(const struct measurements *list, const struct budget_check *check,
                        struct writer *out)
{
    const struct measurement_key key = measurements_key(list, check->measurement);
    write_unescaped(out, check->is_exceeded ? "Over budget: " : "Within budget: ");
    write_terminal_text(out, key.name);
    write_unescaped(out, *key.benchmark ? " of " : "");
    write_terminal_text(out, short_benchmark_name(key.benchmark));
    write_unescaped(out, *key.device ? " on " : "");
    write_terminal_text(out, key.device);
    write_format(out, " is %.9g, and the limit is %.9g.\n", check->median, check->max);
}

void write_budget_checks_text(const struct measurements *list, const budget_checks *checks,
                              struct writer *out)
{
    for (int is_exceeded = 0; is_exceeded <= 1; is_exceeded++)
        for (size_t i = 0; i < checks->count; i++)
            if (checks->items[i].is_exceeded == is_exceeded)
                write_check(list, &checks->items[i], out);
}

static bool write_metrics(const struct selection *selection, measurements_writer *write_list,
                          struct writer *out, struct error *err)
{
    CLEANUP(measurements_deinit) struct measurements list = {0};
    return metrics_measure(selection->index, selection->query, "", &list, err) &&
           write_list(&list, out, err);
}

bool write_metrics_json(const struct selection *selection, struct writer *out, struct error *err)
{
    return write_metrics(selection, write_measurements_json, out, err);
}

bool write_metrics_csv(const struct selection *selection, struct writer *out, struct error *err)
{
    return write_metrics(selection, write_measurements_csv, out, err);
}
