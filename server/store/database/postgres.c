// The catalog's database for replicas: its tables, and a pool of connections.
#include "server/store/database/postgres_link.h"

#include "server/store/base/slots.h"
#include "server/store/database/history_tables.h"

#include <inttypes.h>
#include <string.h>

// Compares as SQLite does, whatever the database's locale.
#define TEXT "TEXT COLLATE \"C\""

// Step N takes the schema from version N to N + 1. A released step never changes: add another.
static const char *const migrations[] = {
    "CREATE TABLE artifacts ("
    "  id " TEXT " PRIMARY KEY,"
    "  kind " TEXT " NOT NULL,"
    "  sequence BIGINT NOT NULL UNIQUE,"
    "  uploaded_at_ms BIGINT NOT NULL,"
    "  size_bytes BIGINT NOT NULL,"
    "  summary JSON NOT NULL,"
    "  file_name " TEXT ");"
    "CREATE TABLE traces ("
    "  id " TEXT " PRIMARY KEY,"
    "  sequence BIGINT NOT NULL UNIQUE,"
    "  uploaded_at_ms BIGINT NOT NULL,"
    "  size_bytes BIGINT NOT NULL,"
    "  summary JSON NOT NULL,"
    "  title " TEXT ","
    "  file_name " TEXT ","
    "  app " TEXT ","
    "  pinned INTEGER NOT NULL DEFAULT 0,"
    "  mapping_id " TEXT " REFERENCES artifacts);"
    "CREATE INDEX traces_by_mapping ON traces (mapping_id);"
    "CREATE INDEX traces_by_age ON traces (uploaded_at_ms, sequence, size_bytes);"
    "CREATE TABLE labels ("
    "  trace_id " TEXT " NOT NULL REFERENCES traces ON DELETE CASCADE,"
    "  key " TEXT " NOT NULL,"
    "  value " TEXT " NOT NULL,"
    "  PRIMARY KEY (trace_id, key));"
    "CREATE INDEX labels_by_value ON labels (key, value);"
    "CREATE TABLE secrets (name " TEXT " PRIMARY KEY, value " TEXT " NOT NULL);"
    "CREATE TABLE blobs ("
    "  name " TEXT " PRIMARY KEY,"
    "  id " TEXT " NOT NULL,"
    "  state " TEXT " NOT NULL,"
    "  reserved_at TIMESTAMPTZ NOT NULL);"
    "CREATE INDEX blobs_by_id ON blobs (id);"
    "CREATE INDEX blobs_by_state ON blobs (state);",

    "ALTER TABLE traces RENAME TO files;"
    "ALTER INDEX traces_pkey RENAME TO files_pkey;"
    "ALTER INDEX traces_by_mapping RENAME TO files_by_mapping;"
    "ALTER INDEX traces_by_age RENAME TO files_by_age;"
    "ALTER TABLE labels RENAME trace_id TO file_id;"
    "ALTER TABLE files DROP CONSTRAINT traces_sequence_key, DROP CONSTRAINT traces_mapping_id_fkey,"
    "  ADD kind " TEXT " NOT NULL DEFAULT 'trace', ADD link_salt " TEXT " NOT NULL DEFAULT '',"
    "  ADD recorded_at_ms BIGINT NOT NULL DEFAULT 0, ADD is_dated INTEGER NOT NULL DEFAULT 0;"
    // Version 1 kept a profile's title, labels and mapping in its summary.
    "INSERT INTO files (id, kind, sequence, uploaded_at_ms, size_bytes, file_name, title,"
    "  mapping_id, summary) SELECT id, kind, sequence, uploaded_at_ms, size_bytes, file_name,"
    "  summary ->> 'title', (SELECT id FROM artifacts WHERE id = old.summary ->> 'mapping'),"
    "  (SELECT coalesce(json_object_agg(key, value), '{}') FROM json_each(summary)"
    "    WHERE key NOT IN ('title', 'labels', 'mapping')) FROM artifacts AS old;"
    "INSERT INTO labels SELECT id, key, value FROM artifacts, json_each_text(summary -> 'labels');"
    "DROP TABLE artifacts;"
    "ALTER TABLE files ALTER kind DROP DEFAULT, ADD UNIQUE (kind, sequence),"
    "  ADD FOREIGN KEY (mapping_id) REFERENCES files;"
    // The order of uploads stays, even where the replicas' clocks differed.
    "UPDATE files SET recorded_at_ms = dates.ms FROM (SELECT id, max(uploaded_at_ms)"
    "  OVER (PARTITION BY kind ORDER BY sequence) AS ms FROM files) AS dates"
    "  WHERE dates.id = files.id;"
    "CREATE INDEX files_by_date ON files (kind, recorded_at_ms, sequence);"
    "CREATE INDEX undated_files ON files (kind, recorded_at_ms) WHERE is_dated = 0;"
    "ALTER TABLE files ADD matched_mapping_id " TEXT " REFERENCES files,"
    "  ADD summary_version INTEGER NOT NULL DEFAULT 1, ADD search_text " TEXT ";"
    "CREATE INDEX files_by_matched_mapping ON files (matched_mapping_id);"
    "CREATE INDEX summaries_by_version ON files (summary_version, sequence DESC)"
    "  WHERE kind = 'trace';"
    "CREATE TABLE links ("
    "  id " TEXT " PRIMARY KEY,"
    "  trace_id " TEXT ","
    "  created_at_ms BIGINT NOT NULL,"
    "  expires_at_s BIGINT NOT NULL,"
    "  details JSON NOT NULL);"
    "CREATE INDEX links_by_trace ON links (trace_id);"
    "CREATE INDEX links_by_expiry ON links (expires_at_s);"
    "CREATE TABLE holds ("
    "  file_id " TEXT " NOT NULL REFERENCES files ON DELETE CASCADE,"
    "  name " TEXT " NOT NULL,"
    "  until_ms BIGINT NOT NULL,"
    "  PRIMARY KEY (file_id, name));"
    "CREATE TABLE ended_sessions (id " TEXT " PRIMARY KEY, expires_at_s BIGINT NOT NULL);"
    "ALTER TABLE files ADD results_id " TEXT ";"
    "ALTER TABLE files ADD measure_after_ms BIGINT;"
    "ALTER TABLE files ADD other_labels " TEXT ";"
    "CREATE TABLE mapping_labels ("
    "  file_id " TEXT " NOT NULL REFERENCES files ON DELETE CASCADE,"
    "  set_number INTEGER NOT NULL,"
    "  key " TEXT " NOT NULL,"
    "  value " TEXT " NOT NULL,"
    "  PRIMARY KEY (file_id, set_number, key));"
    "CREATE INDEX files_by_results ON files (results_id) WHERE results_id IS NOT NULL;"
    "CREATE INDEX unmeasured_traces ON files (recorded_at_ms, sequence)"
    "  WHERE measure_after_ms IS NOT NULL;"
    "UPDATE files SET measure_after_ms = 0 WHERE kind = 'trace'"
    "  AND id IN (SELECT file_id FROM labels WHERE key = 'benchmark' AND value <> '');"
    "ANALYZE files;" // The planner knows nothing about the new column `kind` yet.
    HISTORY_TABLES(TEXT, ""),
};

// The lock's number is "artflame" in ASCII.
static const struct dialect dialect = {
    .begin_writing =
        "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(7021802752277835109)",
    .begin_reading = "BEGIN ISOLATION LEVEL REPEATABLE READ",
    .labels_object = "coalesce(json_object_agg(key, value ORDER BY key), '{}')",
    .join_texts = "string_agg",
    .position = "strpos",
};

// The database runs one writer at a time, so a second connection for writing would only wait.
static const uint64_t connections_by_role[SQL_ROLE_COUNT] = {
    [SQL_WRITER] = 1, [SQL_READER] = 5, [SQL_SCANNER] = 2};

enum { MAX_CONNECTIONS_PER_ROLE = 5 };

struct connection {
    struct sql interface;
    struct postgres_link link;
    struct slots *slots;
    bool is_taken;
    bool is_used; // Since it was taken.
};

struct postgres {
    struct database interface;
    struct outage outage;
    struct slots slots[SQL_ROLE_COUNT];
    pthread_mutex_t mutex; // For `is_taken`.
    struct connection connections[SQL_ROLE_COUNT][MAX_CONNECTIONS_PER_ROLE];
};

static struct sql *take(struct database *database, enum sql_role role, struct error *err)
{
    struct postgres *postgres = (struct postgres *)database;
    if (!slots_take(&postgres->slots[role], err)) {
        (void)error_unavailable(err, "The database is too slow: no connection came free.");
        return NULL;
    }
    pthread_mutex_lock(&postgres->mutex);
    struct connection *connection = postgres->connections[role];
    while (connection->is_taken)
        connection++;
    connection->is_taken = true;
    pthread_mutex_unlock(&postgres->mutex);
    connection->is_used = false;
    return &connection->interface;
}

static void release(struct sql *sql)
{
    struct postgres *postgres = (struct postgres *)sql->database;
    struct connection *connection = (struct connection *)sql;
    struct error ignored;
    if (postgres_link_is_in_transaction(&connection->link) && !sql_run(sql, &ignored, "ROLLBACK"))
        postgres_link_close(&connection->link);
    pthread_mutex_lock(&postgres->mutex);
    connection->is_taken = false;
    pthread_mutex_unlock(&postgres->mutex);
    slots_release(connection->slots);
}

struct statement {
    struct postgres_link *link;
    const char *text;
    struct rows *rows;
};

static enum attempt attempt_statement(void *context, struct error *err)
{
    struct statement *statement = context;
    return postgres_link_execute(statement->link, statement->text, statement->rows, err);
}

// The first statement only reads or begins a transaction, so it is safe to repeat; that also
// replaces a connection that died in the pool. A later one may have been a commit that took effect.
static bool execute(struct sql *sql, const char *text, struct rows *rows_out, struct error *err)
{
    struct outage *outage = &((struct postgres *)sql->database)->outage;
    struct connection *connection = (struct connection *)sql;
    struct statement statement = {&connection->link, text, rows_out};
    if (!connection->is_used) {
        connection->is_used = true;
        return retry_call(outage, attempt_statement, &statement, err);
    }
    if (!connection->link.connection)
        return error_unavailable(err, "The connection to the database was lost.");
    enum attempt result = attempt_statement(&statement, err);
    if (result == ATTEMPT_TIMED_OUT)
        outage_begin(outage, err);
    return result == ATTEMPT_DONE;
}

static void destroy(struct database *database)
{
    struct postgres *postgres = (struct postgres *)database;
    for (size_t role = 0; role < SQL_ROLE_COUNT; role++)
        for (size_t i = 0; i < MAX_CONNECTIONS_PER_ROLE; i++)
            postgres_link_close(&postgres->connections[role][i].link);
    free(postgres);
}

static bool check_encoding(struct sql *sql, struct error *err)
{
    CLEANUP(rows_deinit) struct rows rows = {0};
    return sql_query(sql, &rows, err, "SHOW server_encoding") &&
           (strcmp(rows_text(&rows, 0, 0), "UTF8") == 0 ||
            error_set(err, ERROR_UNSUPPORTED, "catalog_error",
                      "The database's encoding is %s. Create one with ENCODING 'UTF8'.",
                      rows_text(&rows, 0, 0)));
}

// In one transaction, so replicas that start together wait for the first and find nothing to do.
static bool migrate(struct database *database, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(database, SQL_WRITER, err);
    uint64_t version = 0;
    if (!sql || !check_encoding(sql, err) ||
        !sql_number(sql, &version, err,
                    "CREATE TABLE IF NOT EXISTS artflame_formats (version INTEGER PRIMARY KEY);"
                    "SELECT max(version) FROM artflame_formats"))
        return false;
    if (version > COUNT_OF(migrations))
        return error_set(err, ERROR_UNSUPPORTED, "newer_database",
                         "The database was written by a newer artflame (format %" PRIu64
                         "; this one reads up to %zu). Upgrade this replica.",
                         version, COUNT_OF(migrations));
    for (; version < COUNT_OF(migrations); version++)
        if (!sql_run(sql, err, "%s INSERT INTO artflame_formats VALUES (%d)", migrations[version],
                     (int)version + 1))
            return false;
    return sql_commit(sql, err);
}

struct database *postgres_open(const char *url, uint64_t timeout_ns, struct error *err)
{
    struct postgres *postgres = allocate(1, sizeof *postgres, err);
    if (!postgres)
        return NULL;
    struct database *database = &postgres->interface;
    *database = (struct database){dialect, true, take, execute, release, destroy};
    postgres->outage = OUTAGE_INITIALIZER;
    pthread_mutex_init(&postgres->mutex, NULL);
    for (size_t role = 0; role < SQL_ROLE_COUNT; role++) {
        slots_init(&postgres->slots[role], "statements", connections_by_role[role], timeout_ns);
        for (size_t i = 0; i < MAX_CONNECTIONS_PER_ROLE; i++)
            postgres->connections[role][i] =
                (struct connection){.interface = {database},
                                    .link = {.url = url, .timeout_ns = timeout_ns},
                                    .slots = &postgres->slots[role]};
    }
    if (postgres_check_url(url, err) && migrate(database, err))
        return database;
    destroy(database);
    return NULL;
}
