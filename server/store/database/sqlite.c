// The catalog's database on a single machine.
#include "server/store/database/sql.h"

#include "parser/base/numbers.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>

// Step N takes the schema from version N to N + 1. A released step never changes: add another.
static const char *const migrations[] = {
    "CREATE TABLE traces ("
    "  id TEXT PRIMARY KEY,"
    "  sequence INTEGER NOT NULL UNIQUE," // The order of arrival, which a clock cannot upset.
    "  uploaded_at_ms INTEGER NOT NULL,"
    "  size_bytes INTEGER NOT NULL,"
    "  summary TEXT NOT NULL,"
    "  title TEXT,"
    "  file_name TEXT,"
    "  app TEXT,"
    "  pinned INTEGER NOT NULL DEFAULT 0);"
    "CREATE TABLE labels ("
    "  trace_id TEXT NOT NULL REFERENCES traces ON DELETE CASCADE,"
    "  key TEXT NOT NULL,"
    "  value TEXT NOT NULL,"
    "  PRIMARY KEY (trace_id, key)) WITHOUT ROWID;"
    "CREATE INDEX labels_by_value ON labels (key, value);"
    "CREATE TABLE secrets (name TEXT PRIMARY KEY, value TEXT NOT NULL);",

    "CREATE TABLE artifacts ("
    "  id TEXT PRIMARY KEY,"
    "  kind TEXT NOT NULL,"
    "  sequence INTEGER NOT NULL UNIQUE,"
    "  uploaded_at_ms INTEGER NOT NULL,"
    "  size_bytes INTEGER NOT NULL,"
    "  summary TEXT NOT NULL,"
    "  file_name TEXT);"
    "ALTER TABLE traces ADD COLUMN mapping_id TEXT REFERENCES artifacts;"
    "CREATE INDEX traces_by_mapping ON traces (mapping_id);"
    "CREATE INDEX traces_by_age ON traces (uploaded_at_ms, sequence, size_bytes);",
};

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
    // SQLite knows a full disk only by ENOSPC from a plain write.
    bool out_of_room = last_errno == ENOSPC || last_errno == EDQUOT || last_errno == EFBIG;
    if (code == SQLITE_FULL || (code == SQLITE_IOERR && out_of_room))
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
    return version <= COUNT_OF(migrations) ||
           error_set(err, ERROR_UNSUPPORTED, "newer_data_directory",
                     "The data directory was written by a newer artflame (format %" PRIu64
                     "; this one reads up to %zu). Upgrade, or choose another with --data.",
                     version, COUNT_OF(migrations));
}

// Reads the version from the file's header, because opening it with SQLite writes beside it.
static bool check_version_on_disk(const char *path, struct error *err)
{
    static const char magic[] = "SQLite format 3";
    uint8_t header[HEADER_VERSION_OFFSET + sizeof(uint32_t)];
    // A new catalog is made here too: it holds keys, and SQLite would let everyone read it.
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
    for (; version < COUNT_OF(migrations); version++)
        if (!sql_run(sql, err,
                     "BEGIN IMMEDIATE; %s PRAGMA user_version = %d; COMMIT;"
                     "PRAGMA wal_checkpoint(TRUNCATE)",
                     migrations[version], (int)version + 1))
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
        return sql_run(sql, err, "PRAGMA query_only = ON");
    // A short log is soon reused from its start, so it takes little of a disk that is filling up.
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
                    .position = "instr",
                    .as_bytes = "",
                    .summary_packages = "json_extract(summary, '$.app_packages')",
                    .summary_mapping = "json_extract(summary, '$.mapping')"},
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
