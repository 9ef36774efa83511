#include "server/store/history/points.h"

void points_deinit(struct points *points)
{
    free(points->items.items);
    rows_deinit(&points->rows);
    id_map_deinit(&points->build_indexes);
    free(points->builds);
    rows_deinit(&points->build_rows);
    id_map_deinit(&points->conditions_indexes);
    rows_deinit(&points->conditions_rows);
}

// The points on one side of each stretch's middle, as one text: rows cost more than their contents.
// Its arguments are the dialect's `join_texts`, two columns, those of `bounds`, and a count.
#define SELECT_SIDE(bounds, direction)                                                             \
    "(SELECT %s(entry, ';') FROM (SELECT format('%%s %%s %%s %%s', build, conditions, %s) AS "     \
    "entry"                                                                                        \
    "  FROM points WHERE series = wanted.series AND " bounds                                       \
    "  ORDER BY recorded_at_ms " direction ", tie_break " direction " LIMIT %lld) AS side)"

// With a second lower bound, SQLite might start from that one, and read the whole series.
#define FROM_MIDDLE "(recorded_at_ms, tie_break) >= (wanted.middle_ms, wanted.middle_tie_break)"
#define BEFORE_MIDDLE                                                                              \
    "(recorded_at_ms, tie_break) < (wanted.middle_ms, wanted.middle_tie_break)"                    \
    " AND recorded_at_ms >= %lld"

static bool select_points(struct sql *sql, const struct stretch *stretches, size_t count,
                          struct points_wanted wanted, struct rows *rows_out, struct error *err)
{
    CLEANUP(sql_list_deinit) struct sql_list values = {0};
    for (size_t i = 0; i < count; i++)
        sql_list_add(&values, "(%lld, %lld, %lld, %lld)", (long long)i, stretches[i].series,
                     stretches[i].middle.recorded_at_ms, stretches[i].middle.tie_break);
    const char *join = sql->database->dialect.join_texts;
    const char *column = wanted.are_shown ? "median, sources" : "value, ''";
    const long long since_ms = sql_count(wanted.since_ms);
    return sql_query(sql, rows_out, err,
                     "WITH wanted (place, series, middle_ms, middle_tie_break) AS (VALUES %s)"
                     " SELECT place, " SELECT_SIDE(BEFORE_MIDDLE, "DESC") ", " SELECT_SIDE(
                         FROM_MIDDLE, "ASC") " FROM wanted",
                     sql_list_text(&values), join, column, since_ms, sql_count(wanted.before_count),
                     join, column, sql_count(wanted.after_count));
}

// A point before the rows that it refers to have been read.
struct reference {
    uint32_t build;
    uint32_t conditions;
};

typedef ARRAY(struct reference) reference_list;

static void reference_list_deinit(reference_list *list)
{
    free(list->items);
}

// Reads a number and the space after it, and gives it an index if it is the first of its value.
static bool parse_index(const char **text, struct id_map *indexes, uint32_t *index_out,
                        struct error *err)
{
    char *end = NULL;
    const uint32_t *index =
        id_map_at(indexes, strtoull(*text, &end, 10), (uint32_t)indexes->entries.count, err);
    *text = end;
    *index_out = index ? *index : NO_INDEX;
    return index != NULL;
}

static bool parse_points(struct points *points, const char *text, reference_list *references,
                         struct error *err)
{
    while (*text) {
        struct reference reference;
        if (!parse_index(&text, &points->build_indexes, &reference.build, err) ||
            !parse_index(&text, &points->conditions_indexes, &reference.conditions, err))
            return false;
        const char *end = NULL;
        struct point point = {.number = parse_stored_real(text + 1, &end)};
        text = end + (*end == ' ');
        point.sources = (struct span){text, (size_t)(strchrnul(text, ';') - text)};
        text += point.sources.length;
        text += *text == ';';
        if (!array_push(&points->items, err, point) || !array_push(references, err, reference))
            return false;
    }
    return true;
}

// The rows start with their number, and afterwards `indexes` has each one's row.
static bool select_referred(struct sql *sql, const char *select, struct id_map *indexes,
                            struct rows *rows_out, struct error *err)
{
    CLEANUP(sql_list_deinit) struct sql_list test = {0};
    sql_list_test_numbers(&test, indexes);
    if (!sql_query(sql, rows_out, err, "%s WHERE number %s", select, sql_list_text(&test)))
        return false;
    CLEANUP(id_map_deinit) struct id_map row_of_number = {0};
    for (uint32_t row = 0; row < rows_out->count; row++)
        if (!id_map_at(&row_of_number, rows_number(rows_out, row, 0), row, err))
            return false;
    bool are_known = true;
    for (size_t i = 0; i < indexes->entries.count; i++) {
        struct id_entry *entry = &indexes->entries.items[i];
        entry->value = id_map_get(&row_of_number, entry->id);
        are_known &= entry->value != NO_INDEX;
    }
    return are_known ||
           error_set(err, ERROR_SYSTEM, "catalog_error",
                     "The catalog holds measurements of a build that it does not know.");
}

static bool resolve_references(struct points *points, struct sql *sql,
                               const reference_list *references, struct error *err)
{
    const struct rows *builds = &points->build_rows;
    if (!select_referred(sql, "SELECT number, recorded_at_ms, tie_break, name FROM builds",
                         &points->build_indexes, &points->build_rows, err) ||
        !select_referred(sql, "SELECT number, description FROM conditions",
                         &points->conditions_indexes, &points->conditions_rows, err))
        return false;
    points->builds = allocate(builds->count, sizeof *points->builds, err);
    if (!points->builds)
        return false;
    for (size_t row = 0; row < builds->count; row++)
        points->builds[row] =
            (struct point_build){rows_integer(builds, row, 0),
                                 {rows_integer(builds, row, 1), rows_integer(builds, row, 2)},
                                 rows_text(builds, row, 3)};
    for (size_t i = 0; i < references->count; i++) {
        const struct reference reference = references->items[i];
        struct point *point = &points->items.items[i];
        point->build = &points->builds[points->build_indexes.entries.items[reference.build].value];
        point->conditions =
            rows_text(&points->conditions_rows,
                      points->conditions_indexes.entries.items[reference.conditions].value, 1);
    }
    return true;
}

static int compare_points(const void *left, const void *right)
{
    const struct point *a = left;
    const struct point *b = right;
    return position_compare(a->build->position, b->build->position);
}

bool points_read(struct points *points, struct sql *sql, struct stretch *stretches,
                 size_t stretch_count, struct points_wanted wanted, struct error *err)
{
    const struct rows *rows = &points->rows;
    CLEANUP(reference_list_deinit) reference_list references = {0};
    if (!stretch_count)
        return true;
    if (!array_reserve(&points->items, 1, err) ||
        !select_points(sql, stretches, stretch_count, wanted, &points->rows, err))
        return false;
    for (size_t row = 0; row < rows->count; row++) {
        struct stretch *stretch = &stretches[rows_number(rows, row, 0)];
        const size_t first = points->items.count;
        if (!parse_points(points, rows_text(rows, row, 1), &references, err))
            return false;
        stretch->before_count = points->items.count - first;
        if (!parse_points(points, rows_text(rows, row, 2), &references, err))
            return false;
        stretch->count = points->items.count - first;
    }
    if (!resolve_references(points, sql, &references, err))
        return false;
    // SQL does not promise in which order it joins texts.
    struct point *next = points->items.items;
    for (size_t row = 0; row < rows->count; row++) {
        struct stretch *stretch = &stretches[rows_number(rows, row, 0)];
        qsort(next, stretch->count, sizeof *next, compare_points);
        stretch->points = next;
        next += stretch->count;
    }
    return true;
}

size_t stretch_find(const struct stretch *stretch, row_number build)
{
    size_t place = 0;
    while (place < stretch->count && stretch->points[place].build->number != build)
        place++;
    return place;
}
