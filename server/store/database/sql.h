// What the catalog needs of a SQL database, with SQLite and PostgreSQL behind it.
//
// For both, statements are formatted by sqlite3_mprintf(), so text goes in through %Q, which quotes
// it as standard SQL does and turns a NULL pointer into NULL.
#pragma once
#include "parser/base/memory.h"

#include <sqlite3.h>
#include <stdint.h>

// The result of a statement, as text. All zeros is an empty one.
struct rows {
    ARRAY(char *) cells;
    size_t columns;
    size_t count;
    uint64_t changed; // By an INSERT, UPDATE or DELETE.
};

void rows_deinit(struct rows *rows);

// Empty for NULL.
const char *rows_text(const struct rows *rows, size_t row, size_t column);
uint64_t rows_number(const struct rows *rows, size_t row, size_t column);

// An empty text gives NULL. The caller frees the copy.
MUST_CHECK bool rows_copy(const struct rows *rows, size_t row, size_t column, char **copy_out,
                          struct error *err);

// The few pieces of SQL that differ.
struct dialect {
    const char *begin_writing; // Waits until no one else is writing, in any process.
    const char *begin_reading; // Starts a transaction that reads one snapshot.
    const char *labels_object; // Gathers `key` and `value` into a JSON object.
    const char *join_texts;    // The aggregate that joins texts with a separator.
    const char *position;      // The function that finds a text in another.
};

// Each role has its own connections, so that looking up one file (SQL_READER) never waits for a
// commit (SQL_WRITER) or for a search through many files (SQL_SCANNER).
enum sql_role { SQL_WRITER, SQL_READER, SQL_SCANNER, SQL_ROLE_COUNT };

// A connection, which one thread has until it releases it.
struct sql {
    struct database *database;
};

// Any thread may use it, through the functions further down.
struct database {
    struct dialect dialect;
    bool is_shared; // Among replicas. It then has the table of blob_ledger.h.
    struct sql *(*take)(struct database *database, enum sql_role role, struct error *err);
    bool (*execute)(struct sql *sql, const char *text, struct rows *rows_out, struct error *err);
    void (*release)(struct sql *sql);
    void (*destroy)(struct database *database);
};

// Both create or migrate the tables. Tables of a newer release are refused before anything is
// written. SQLite's are in catalog.sqlite in the data directory. `url` is borrowed.
MUST_CHECK struct database *sqlite_open(const char *data_path, struct error *err);
MUST_CHECK struct database *postgres_open(const char *url, uint64_t timeout_ns, struct error *err);
void database_destroy(struct database *database); // Accepts NULL.

// For single queries.
MUST_CHECK struct sql *sql_take(struct database *database, enum sql_role role, struct error *err);

// Starts a transaction. Every change is made in one, as SQL_WRITER, so no two overlap.
MUST_CHECK struct sql *sql_begin(struct database *database, enum sql_role role, struct error *err);
MUST_CHECK bool sql_commit(struct sql *sql, struct error *err);

// Rolls back what was not committed. Accepts a pointer to NULL.
void sql_release(struct sql **sql);

MUST_CHECK bool sql_run(struct sql *sql, struct error *err, const char *format, ...);

// The caller deinitialises `rows_out`, which starts as zeros, after a failure too.
MUST_CHECK bool sql_query(struct sql *sql, struct rows *rows_out, struct error *err,
                          const char *format, ...);

// For a query that gives one number. No row gives 0.
MUST_CHECK bool sql_number(struct sql *sql, uint64_t *number_out, struct error *err,
                           const char *format, ...);

// For execute(): appends a copy of `text`, which may be NULL.
MUST_CHECK bool rows_add_cell(struct rows *rows, const char *text, struct error *err);

static inline void sql_free_text(char **text)
{
    sqlite3_free(*text);
}

// For LIMIT and OFFSET, which are signed.
static inline long long sql_count(uint64_t count)
{
    return count < INT64_MAX ? (long long)count : INT64_MAX;
}
