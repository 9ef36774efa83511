// The catalog's database on a single machine.
#include "server/store/database/sql.h"

#include "parser/base/numbers.h"
#include "server/store/database/history_tables.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>

// Each step takes the schema to the version of its index. A released step never changes: add
// another. Version 1 was never released, so an empty database goes straight to version 2.
enum { FIRST_VERSION = 2, VERSION = 3 };
static const char *const migrations[VERSION + 1] = {
    [2] = "CREATE TABLE traces ("
          "  id TEXT PRIMARY KEY,"
          "  sequence INTEGER NOT NULL UNIQUE,"
          "  uploaded_at_ms INTEGER NOT NULL,"
          "  size_bytes INTEGER NOT NULL,"
          "  summary TEXT NOT NULL,"
          "  title TEXT,"
          "  file_name TEXT,"
          "  app TEXT,"
          "  pinned INTEGER NOT NULL DEFAULT 0,"
          "  mapping_id TEXT REFERENCES artifacts);"
          "CREATE TABLE artifacts ("
          "  id TEXT PRIMARY KEY,"
          "  kind TEXT NOT NULL,"
          "  sequence INTEGER NOT NULL UNIQUE,"
          "  uploaded_at_ms INTEGER NOT NULL,"
          "  size_bytes INTEGER NOT NULL,"
          "  summary TEXT NOT NULL,"
          "  file_name TEXT);"
          "CREATE TABLE labels ("
          "  trace_id TEXT NOT NULL REFERENCES traces ON DELETE CASCADE,"
          "  key TEXT NOT NULL,"
          "  value TEXT NOT NULL,"
          "  PRIMARY KEY (trace_id, key)) WITHOUT ROWID;"
          "CREATE TABLE secrets (name TEXT PRIMARY KEY, value TEXT NOT NULL);",

    [3] = "CREATE TABLE files ("
          "  id TEXT PRIMARY KEY,"
          "  kind TEXT NOT NULL,"
          "  sequence INTEGER NOT NULL," // The order of uploads, which a wrong clock cannot upset.
          "  uploaded_at_ms INTEGER NOT NULL,"
          "  size_bytes INTEGER NOT NULL,"
          "  summary TEXT NOT NULL,"
          "  title TEXT,"
          "  file_name TEXT,"
          "  app TEXT,"
          "  pinned INTEGER NOT NULL DEFAULT 0,"
          "  mapping_id TEXT REFERENCES files,"
          "  link_salt TEXT NOT NULL DEFAULT '',"
          "  recorded_at_ms INTEGER NOT NULL DEFAULT 0,"
          "  is_dated INTEGER NOT NULL DEFAULT 0,"
          "  UNIQUE (kind, sequence));"
          "ALTER TABLE labels RENAME TO trace_labels;"
          "CREATE TABLE labels ("
          "  file_id TEXT NOT NULL REFERENCES files ON DELETE CASCADE,"
          "  key TEXT NOT NULL,"
          "  value TEXT NOT NULL,"
          "  PRIMARY KEY (file_id, key)) WITHOUT ROWID;"
          // Version 2 kept a profile's title, labels and mapping in its summary.
          "INSERT INTO files SELECT id, kind, sequence, uploaded_at_ms, size_bytes,"
          "  json_remove(summary, '$.title', '$.labels', '$.mapping'),"
          "  json_extract(summary, '$.title'), file_name, NULL, 0,"
          "  (SELECT id FROM artifacts WHERE id = json_extract(old.summary, '$.mapping')), '', 0, 0"
          "  FROM artifacts AS old;"
          "INSERT INTO labels SELECT artifacts.id, label.key, label.value"
          "  FROM artifacts, json_each(summary, '$.labels') AS label;"
          "INSERT INTO files SELECT id, 'trace', sequence, uploaded_at_ms, size_bytes, summary,"
          "  title, file_name, app, pinned, mapping_id, '', 0, 0 FROM traces;"
          "INSERT INTO labels SELECT * FROM trace_labels;"
          "DROP TABLE trace_labels; DROP TABLE traces; DROP TABLE artifacts;"
          // The order of uploads stays, even where the clock had been set back.
          "UPDATE files SET recorded_at_ms = dates.ms FROM (SELECT id, max(uploaded_at_ms)"
          "  OVER (PARTITION BY kind ORDER BY sequence) AS ms FROM files) AS dates"
          "  WHERE dates.id = files.id;"
          "CREATE INDEX files_by_date ON files (kind, recorded_at_ms, sequence);"
          "CREATE INDEX undated_files ON files (kind, recorded_at_ms) WHERE is_dated = 0;"
          "CREATE INDEX files_by_mapping ON files (mapping_id);"
          "CREATE INDEX files_by_age ON files (uploaded_at_ms, sequence, size_bytes);"
          "ALTER TABLE files ADD matched_mapping_id TEXT REFERENCES files;"
          "ALTER TABLE files ADD summary_version INTEGER NOT NULL DEFAULT 1;"
          "ALTER TABLE files ADD search_text TEXT;"
          "CREATE INDEX files_by_matched_mapping ON files (matched_mapping_id);"
          "CREATE INDEX summaries_by_version ON files (summary_version, sequence DESC)"
          "  WHERE kind = 'trace';"
          "CREATE TABLE links ("
          "  id TEXT PRIMARY KEY,"
          "  trace_id TEXT,"
          "  created_at_ms INTEGER NOT NULL,"
          "  expires_at_s INTEGER NOT NULL,"
          "  details TEXT NOT NULL);"
          "CREATE INDEX links_by_trace ON links (trace_id);"
          "CREATE INDEX links_by_expiry ON links (expires_at_s);"
          "CREATE INDEX labels_by_value ON labels (key, value);"
          "CREATE TABLE holds ("
          "  file_id TEXT NOT NULL REFERENCES files ON DELETE CASCADE,"
          "  name TEXT NOT NULL,"
          "  until_ms INTEGER NOT NULL,"
          "  PRIMARY KEY (file_id, name)) WITHOUT ROWID;"
          "CREATE TABLE ended_sessions (id TEXT PRIMARY KEY, expires_at_s INTEGER NOT NULL);"
          "ALTER TABLE files ADD results_id TEXT;"
          "ALTER TABLE files ADD measure_after_ms INTEGER;"
          "ALTER TABLE files ADD other_labels TEXT;"
          "CREATE TABLE mapping_labels ("
          "  file_id TEXT NOT NULL REFERENCES files ON DELETE CASCADE,"
          "  set_number INTEGER NOT NULL,"
          "  key TEXT NOT NULL,"
          "  value TEXT NOT NULL,"
          "  PRIMARY KEY (file_id, set_number, key)) WITHOUT ROWID;"
          "CREATE INDEX files_by_results ON files (results_id) WHERE results_id IS NOT NULL;"
          "CREATE INDEX unmeasured_traces ON files (recorded_at_ms, sequence)"
          "  WHERE measure_after_ms IS NOT NULL;"
          "UPDATE files SET measure_after_ms = 0 WHERE kind = 'trace'"
          "  AND id IN (SELECT file_id FROM labels WHERE key = 'benchmark' AND value <> '');"
    // The tables of store/history.
    HISTORY_TABLES("TEXT", " WITHOUT ROWID"),
};

// The cache holds what the list of 2,000 series reads.
enum { READ_CACHE_KIB = 8192 };
enum { BUSY_TIMEOUT_MS = 10000, HEADER_VERSION_OFFSET = 60 };

struct connection {
    struct sql interface;
    pthread_mutex_t mutex;
    sqlite3 *db;
};

struct sqlite_database {
    struct database interface;
    struct connection connections[SQL_ROLE_COUNT];
};

static bool describe_failure(sqlite3 *db, struct error *err)
{
    int last_errno = errno;
    int code = sqlite3_errcode(db);
    // SQLite reports SQLITE_FULL only for ENOSPC from a plain write.
    bool is_disk_full = last_errno == ENOSPC || last_errno == EDQUOT || last_errno == EFBIG;
    if (code == SQLITE_FULL || (code == SQLITE_IOERR && is_disk_full))
        return error_set(err, ERROR_DISK_FULL, "disk_full",
                         "The catalog cannot be written: the disk is full.");
    if (code == SQLITE_BUSY)
        return error_set(err, ERROR_BUSY, "busy",
                         "Another program has locked the catalog. Try again in a few seconds.");
    return error_set(err, ERROR_SYSTEM, "catalog_error", "The catalog failed: %s.",
                     sqlite3_errmsg(db));
}

static int add_row(void *context, int columns, char **cells, char **names)
{
    (void)names;
    struct rows *rows = context;
    struct error err;
    for (int i = 0; i < columns; i++)
        if (!rows_add_cell(rows, cells[i], &err))
            return SQLITE_ABORT;
    rows->columns = (size_t)columns;
    rows->count++;
    return SQLITE_OK;
}

static bool execute(struct sql *sql, const char *text, struct rows *rows_out, struct error *err)
{
    sqlite3 *db = ((struct connection *)sql)->db;
    errno = 0;
    int code = sqlite3_exec(db, text, add_row, rows_out, NULL);
    if (code != SQLITE_OK)
        return code == SQLITE_ABORT ? error_no_memory(err) : describe_failure(db, err);
    rows_out->changed = (uint64_t)sqlite3_changes(db);
    return true;
}

static struct sql *take(struct database *database, enum sql_role role, struct error *err)
{
    (void)err;
    struct connection *connection = &((struct sqlite_database *)database)->connections[role];
    pthread_mutex_lock(&connection->mutex);
    return &connection->interface;
}

static void release(struct sql *sql)
{
    struct connection *connection = (struct connection *)sql;
    if (!sqlite3_get_autocommit(connection->db))
        (void)sqlite3_exec(connection->db, "ROLLBACK", NULL, NULL, NULL);
    pthread_mutex_unlock(&connection->mutex);
}

static void destroy(struct database *database)
{
    for (size_t role = SQL_ROLE_COUNT; role--;)
        sqlite3_close(((struct sqlite_database *)database)->connections[role].db);
    free(database);
}

static bool check_version(uint64_t version, struct error *err)
{
    if (version && version < FIRST_VERSION)
        return error_set(err, ERROR_UNSUPPORTED, "older_data_directory",
                         "The data directory is from before the first release. Open it once with "
                         "artflame 0.1.0, or choose another with --data.");
    return version <= VERSION ||
           error_set(err, ERROR_UNSUPPORTED, "newer_data_directory",
                     "The data directory was written by a newer artflame (format %" PRIu64
                     "; this one reads up to %d). Upgrade, or choose another with --data.",
                     version, VERSION);
}

// Reads the version from the file's header, because SQLite would create its log files.
static bool check_version_on_disk(const char *path, struct error *err)
{
    static const char magic[] = "SQLite format 3";
    uint8_t header[HEADER_VERSION_OFFSET + sizeof(uint32_t)];
    // This also creates a new catalog, because it holds keys and SQLite would make it
    // world-readable.
    CLEANUP(close_descriptor) int fd = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0 || read(fd, header, sizeof header) != sizeof header ||
        memcmp(header, magic, sizeof magic) != 0)
        return true; // SQLite will fill it, or say what is wrong.
    return check_version(__builtin_bswap32(load_u32(header + HEADER_VERSION_OFFSET)), err);
}

static bool migrate(struct sql *sql, struct error *err)
{
    uint64_t version = 0;
    if (!sql_number(sql, &version, err, "PRAGMA user_version") || !check_version(version, err))
        return false;
    // The checkpoint puts the version in the header, where an older release looks for it.
    for (int next = version ? (int)version + 1 : FIRST_VERSION; next <= VERSION; next++)
        if (!sql_run(sql, err,
                     "BEGIN IMMEDIATE; %s PRAGMA user_version = %d; COMMIT;"
                     "PRAGMA wal_checkpoint(TRUNCATE)",
                     migrations[next], next))
            return false;
    return true;
}

static bool open_connection(struct sqlite_database *database, enum sql_role role, const char *path,
                            struct error *err)
{
    struct connection *connection = &database->connections[role];
    *connection = (struct connection){{&database->interface}, PTHREAD_MUTEX_INITIALIZER, NULL};
    struct sql *sql = &connection->interface;
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(path, &connection->db, flags, NULL) != SQLITE_OK)
        return describe_failure(connection->db, err);
    if (!sql_run(sql, err, "PRAGMA busy_timeout = %d; PRAGMA temp_store = MEMORY", BUSY_TIMEOUT_MS))
        return false;
    if (role != SQL_WRITER)
        return sql_run(sql, err, "PRAGMA query_only = ON; PRAGMA cache_size = -%d", READ_CACHE_KIB);
    // Frequent checkpoints keep the write-ahead log small, which matters on a nearly full disk.
    return sql_run(sql, err,
                   "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                   "PRAGMA wal_autocheckpoint = 100; PRAGMA foreign_keys = ON") &&
           migrate(sql, err);
}

struct database *sqlite_open(const char *data_path, struct error *err)
{
    CLEANUP(sql_free_text) char *path = sqlite3_mprintf("%s/catalog.sqlite", data_path);
    if (!(path ? check_version_on_disk(path, err) : error_no_memory(err)))
        return NULL;
    struct sqlite_database *database = allocate(1, sizeof *database, err);
    if (!database)
        return NULL;
    database->interface = (struct database){
        .dialect = {.begin_writing = "BEGIN IMMEDIATE",
                    .begin_reading = "BEGIN",
                    .labels_object = "json_group_object(key, value)",
                    .join_texts = "group_concat",
                    .position = "instr"},
        .take = take,
        .execute = execute,
        .release = release,
        .destroy = destroy,
    };
    for (enum sql_role role = SQL_WRITER; role < SQL_ROLE_COUNT; role++) {
        if (!open_connection(database, role, path, err)) {
            destroy(&database->interface);
            return NULL;
        }
    }
    return &database->interface;
}
