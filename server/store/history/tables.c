#include "server/store/history/tables.h"

#include "parser/base/numbers.h"

#include <ctype.h>
#include <nettle/sha2.h>
#include <stdarg.h>
#include <stdio.h>

void sql_list_deinit(struct sql_list *list)
{
    sqlite3_free(sqlite3_str_finish(list->text));
    *list = (struct sql_list){0};
}

void sql_list_add(struct sql_list *list, const char *format, ...)
{
    if (list->count++)
        sqlite3_str_appendchar(list->text, 1, ',');
    else
        list->text = sqlite3_str_new(NULL);
    va_list arguments;
    va_start(arguments, format);
    sqlite3_str_vappendf(list->text, format, arguments);
    va_end(arguments);
}

void sql_list_add_numbers(struct sql_list *list, const struct rows *rows)
{
    for (size_t row = 0; row < rows->count; row++)
        sql_list_add(list, "%lld", rows_integer(rows, row, 0));
}

const char *sql_list_text(const struct sql_list *list)
{
    if (!list->count)
        return "NULL";
    return sqlite3_str_errcode(list->text) == SQLITE_OK ? sqlite3_str_value(list->text) : "";
}

void sql_list_test_numbers(struct sql_list *test_out, const struct id_map *numbers)
{
    const size_t count = numbers->entries.count;
    uint64_t least = UINT64_MAX;
    uint64_t most = 0;
    for (size_t i = 0; i < count; i++) {
        least = min_u64(least, numbers->entries.items[i].id);
        most = max_u64(most, numbers->entries.items[i].id);
    }
    if (count && most - least < 2 * count) {
        sql_list_add(test_out, "BETWEEN %lld AND %lld", sql_count(least), sql_count(most));
        return;
    }
    CLEANUP(sql_list_deinit) struct sql_list list = {0};
    for (size_t i = 0; i < count; i++)
        sql_list_add(&list, "%lld", sql_count(numbers->entries.items[i].id));
    sql_list_add(test_out, "IN (%s)", sql_list_text(&list));
}

bool table_next_number(struct sql *sql, const char *table, row_number *number_out,
                       struct error *err)
{
    uint64_t highest = 0;
    if (!sql_number(sql, &highest, err, "SELECT max(number) FROM %s", table))
        return false;
    *number_out = (row_number)highest + 1;
    return true;
}

// These ids stand in links and signatures, so the hashed bytes must not change.
struct content_id id_of_texts(const char *const *texts, size_t count)
{
    struct sha256_ctx hash;
    sha256_init(&hash);
    for (size_t i = 0; i < count; i++)
        sha256_update(&hash, strlen(texts[i]) + 1, (const uint8_t *)texts[i]);
    uint8_t digest[CONTENT_ID_DIGITS / 2];
    sha256_digest(&hash, sizeof digest, digest);
    struct content_id id;
    format_hex(digest, sizeof digest, id.text);
    return id;
}

struct short_text format_real(double number)
{
    struct short_text real;
    (void)snprintf(real.text, sizeof real.text, "%.15g", number);
    if (strtod(real.text, NULL) != number)
        (void)snprintf(real.text, sizeof real.text, "%.17g", number);
    return real;
}

// A reply parses thousands of numbers, for which strtod() is slow. With at most 15 digits, both
// sides of the division are exact, so it gives the same result.
double parse_stored_real(const char *text, const char **end_out)
{
    double digits = 0;
    double scale = 1;
    const char *at = text;
    for (; isdigit((uint8_t)*at); at++)
        digits = 10 * digits + (*at - '0');
    for (at += *at == '.'; isdigit((uint8_t)*at); at++) {
        digits = 10 * digits + (*at - '0');
        scale *= 10;
    }
    *end_out = at;
    return at > text && at - text <= 15 && *at != 'e' ? digits / scale
                                                      : strtod(text, (char **)end_out);
}

void real_list_deinit(real_list *list)
{
    free(list->items);
}

bool real_list_parse(real_list *list, const char *text, struct error *err)
{
    for (const char *end = NULL;; text = end + (*end == ',')) {
        double number = parse_stored_real(text, &end);
        if (end == text)
            return true;
        if (!array_push(list, err, number))
            return false;
    }
}

void history_change_deinit(struct history_change *change)
{
    free(change->new_steps.items);
}
