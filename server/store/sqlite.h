// A thin layer over SQLite: connections, statements, errors and the schema.
//
// Statements are formatted by sqlite3_mprintf(), so text goes in through %Q, which quotes it and
// turns a NULL pointer into NULL.
#pragma once
#include "parser/base/error.h"

#include <sqlite3.h>
#include <stdint.h>

// Opens the database for writing and brings its schema up to date.
MUST_CHECK sqlite3 *sql_open_writer(const char *path, struct error *err);
MUST_CHECK sqlite3 *sql_open_reader(const char *path, struct error *err);

// Fills `err` from the connection's last failure, and returns false.
bool sql_failure(sqlite3 *db, struct error *err);

MUST_CHECK bool sql_run(sqlite3 *db, struct error *err, const char *format, ...);
MUST_CHECK sqlite3_stmt *sql_prepare(sqlite3 *db, struct error *err, const char *format, ...);

// For a query that gives one row with one number.
MUST_CHECK bool sql_number(sqlite3 *db, uint64_t *number_out, struct error *err, const char *format,
                           ...);

// Moves to the next row, if there is one.
MUST_CHECK bool sql_step(sqlite3_stmt *statement, bool *has_row_out, struct error *err);

// Commits the open transaction if `succeeded`, else rolls it back. True if it was committed.
MUST_CHECK bool sql_end(sqlite3 *db, bool succeeded, struct error *err);

static inline void sql_finalize(sqlite3_stmt **statement)
{
    sqlite3_finalize(*statement);
}

static inline void sql_free_text(char **text)
{
    sqlite3_free(*text);
}
