// What the files of the SQLite catalog share.
#pragma once
#include "server/store/catalog.h"
#include "server/store/sqlite.h"

#include <pthread.h>

struct sql_connection {
    pthread_mutex_t mutex;
    sqlite3 *db;
};

// Apart, so that opening a trace waits neither for a commit to reach the disk nor for a search.
enum role { WRITER, READER, SCANNER, ROLE_COUNT };

struct sqlite_catalog {
    struct catalog interface;
    struct sql_connection connections[ROLE_COUNT];
};

static inline struct sql_connection *take(struct catalog *catalog, enum role role)
{
    struct sql_connection *connection = &((struct sqlite_catalog *)catalog)->connections[role];
    pthread_mutex_lock(&connection->mutex);
    return connection;
}

static inline void release(struct sql_connection **connection)
{
    pthread_mutex_unlock(&(*connection)->mutex);
}

// Empty for NULL.
const char *column_text(sqlite3_stmt *row, int column);

// An empty text gives NULL. False if memory ran out.
MUST_CHECK bool copy_column(sqlite3_stmt *row, int column, char **copy_out);

// From the first column.
MUST_CHECK bool read_id(sqlite3_stmt *row, struct content_id *id_out, struct error *err);

// Fills in the functions for artifacts.
void add_sqlite_artifacts(struct catalog *interface);
