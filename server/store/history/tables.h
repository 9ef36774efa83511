// What the source files of the history share. database/history_tables.h has the tables.
//
// Every statement covers all the series of a build at once, because each is a round trip to
// PostgreSQL, during which no other replica can write.
#pragma once
#include "parser/base/id_map.h"
#include "parser/base/units.h"
#include "server/store/history/history.h"

// Items with commas between them, for IN or VALUES. All zeros is an empty one.
struct sql_list {
    sqlite3_str *text;
    size_t count;
};

void sql_list_deinit(struct sql_list *list);
void sql_list_add(struct sql_list *list, const char *format, ...); // As sqlite3_mprintf() does.
void sql_list_add_numbers(struct sql_list *list, const struct rows *rows); // Their first column.

// "NULL" for an empty list. If memory ran out it is empty, and so the statement fails.
const char *sql_list_text(const struct sql_list *list);

// Makes `test_out` "IN (…)" with the ids of the map. If they are dense, it is a range instead,
// which is quicker and may select a few more rows.
void sql_list_test_numbers(struct sql_list *test_out, const struct id_map *numbers);

// Rows are known by their column `number`, which counts from 1.
typedef long long row_number;

static inline long long rows_integer(const struct rows *rows, size_t row, size_t column)
{
    return (long long)rows_number(rows, row, column);
}

MUST_CHECK bool table_next_number(struct sql *sql, const char *table, row_number *number_out,
                                  struct error *err);

// An id that is the same in every catalog.
struct content_id id_of_texts(const char *const *texts, size_t count);

// A text that gives exactly this number back.
struct short_text format_real(double number);

// As strtod() does.
double parse_stored_real(const char *text, const char **end_out);

typedef ARRAY(double) real_list;

void real_list_deinit(real_list *list);

// Appends the numbers of a text that has commas between them.
MUST_CHECK bool real_list_parse(real_list *list, const char *text, struct error *err);

// A build's place in the order of its project and branch.
struct position {
    long long recorded_at_ms;
    long long tie_break;
};

static inline int position_compare(struct position a, struct position b)
{
    int order = compare_u64((uint64_t)a.recorded_at_ms, (uint64_t)b.recorded_at_ms);
    return order ? order : compare_u64((uint64_t)a.tie_break, (uint64_t)b.tie_break);
}

// The series of tied traces have this as their profiler, which users see as their variant.
#define TIED_PROFILER "from traces"

// Conditions on `series` and on `sources`. Only results tell a trace's hardware.
#define IS_LISTED_SERIES "series.profiler <> '" TIED_PROFILER "'"
#define IS_TIED_SOURCE "(sources.results_hash = 0 AND sources.hardware <> '')"

// A source as the tables hold it, in sources.c. It borrows all but its array.

struct source_entry {
    const char *benchmark;
    const char *metric;
    const char *unit;
    const char *conditions;
    const char *runs;
};

struct source_row {
    const char *file_id;
    struct build_name build; // Without NULLs.
    long long recorded_at_ms;
    const char *benchmark;
    const char *device;
    const char *hardware; // The model, the device's code name and the SDK, a line each; or empty.
    const char *profiler;
    long long results_hash; // Equal for copies of a result file, and 0 for a trace.
    json_t *labels;         // Without those that the other fields stand for.
    ARRAY(struct source_entry) entries;
};

MUST_CHECK bool table_add_source(struct sql *sql, const struct source_row *source,
                                 struct history_change *change, struct error *err);

// Gives a source that is stored already the entries of `source`, in place of its own.
MUST_CHECK bool table_replace_measurements(struct sql *sql, row_number build, row_number number,
                                           const struct source_row *source, struct error *err);

MUST_CHECK bool table_remove_source(struct sql *sql, row_number build, row_number source,
                                    struct history_change *change, struct error *err);

// A source that has been read back, in stored_source.c. All zeros is an empty one.
struct stored_source {
    struct source_row row; // It borrows from the rest, but owns its labels.
    struct rows head;
    struct rows measurements;
};

MUST_CHECK bool stored_source_init(struct stored_source *source, struct sql *sql, row_number number,
                                   struct error *err);
void stored_source_deinit(struct stored_source *source);

// Brings the points, the steps and the build itself up to date, after the build's measurements of
// these series have changed. It removes a build or a series of which nothing is left. In builds.c.
MUST_CHECK bool table_update_build(struct sql *sql, row_number build, const struct sql_list *series,
                                   struct history_change *change, struct error *err);

// Judges the series anew after a change at one position or two, which are in order. In judging.c.
MUST_CHECK bool table_judge(struct sql *sql, const struct sql_list *series,
                            const struct position *changes, size_t change_count,
                            struct history_change *change, struct error *err);
