#include "server/store/database/sql.h"

#include "parser/base/text.h"

#include <stdarg.h>

void rows_deinit(struct rows *rows)
{
    for (size_t i = 0; i < rows->cells.count; i++)
        free(rows->cells.items[i]);
    free(rows->cells.items);
    *rows = (struct rows){0};
}

bool rows_add_cell(struct rows *rows, const char *text, struct error *err)
{
    if (!array_reserve(&rows->cells, 1, err))
        return false;
    char *copy = strdup(text ? text : "");
    rows->cells.items[rows->cells.count++] = copy;
    return copy || error_no_memory(err);
}

const char *rows_text(const struct rows *rows, size_t row, size_t column)
{
    size_t cell = row * rows->columns + column;
    return cell < rows->cells.count ? rows->cells.items[cell] : "";
}

uint64_t rows_number(const struct rows *rows, size_t row, size_t column)
{
    uint64_t number = 0;
    return span_to_u64(span_of(rows_text(rows, row, column)), 10, &number) ? number : 0;
}

bool rows_copy(const struct rows *rows, size_t row, size_t column, char **copy_out,
               struct error *err)
{
    const char *text = rows_text(rows, row, column);
    *copy_out = *text ? strdup(text) : NULL;
    return *copy_out || !*text || error_no_memory(err);
}

void database_destroy(struct database *database)
{
    if (database)
        database->destroy(database);
}

struct sql *sql_take(struct database *database, enum sql_role role, struct error *err)
{
    return database->take(database, role, err);
}

struct sql *sql_begin(struct database *database, enum sql_role role, struct error *err)
{
    const struct dialect *dialect = &database->dialect;
    struct sql *sql = sql_take(database, role, err);
    if (sql && !sql_run(sql, err, "%s",
                        role == SQL_WRITER ? dialect->begin_writing : dialect->begin_reading))
        sql_release(&sql);
    return sql;
}

bool sql_commit(struct sql *sql, struct error *err)
{
    return sql_run(sql, err, "COMMIT");
}

void sql_release(struct sql **sql)
{
    if (*sql)
        (*sql)->database->release(*sql);
    *sql = NULL;
}

static bool execute(struct sql *sql, struct rows *rows_out, struct error *err, const char *format,
                    va_list arguments)
{
    CLEANUP(sql_free_text) char *text = sqlite3_vmprintf(format, arguments);
    return text ? sql->database->execute(sql, text, rows_out, err) : error_no_memory(err);
}

bool sql_run(struct sql *sql, struct error *err, const char *format, ...)
{
    CLEANUP(rows_deinit) struct rows rows = {0};
    va_list arguments;
    va_start(arguments, format);
    bool done = execute(sql, &rows, err, format, arguments);
    va_end(arguments);
    return done;
}

bool sql_query(struct sql *sql, struct rows *rows_out, struct error *err, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    bool done = execute(sql, rows_out, err, format, arguments);
    va_end(arguments);
    return done;
}

bool sql_number(struct sql *sql, uint64_t *number_out, struct error *err, const char *format, ...)
{
    CLEANUP(rows_deinit) struct rows rows = {0};
    va_list arguments;
    va_start(arguments, format);
    bool done = execute(sql, &rows, err, format, arguments);
    va_end(arguments);
    if (done)
        *number_out = rows_number(&rows, 0, 0);
    return done;
}
