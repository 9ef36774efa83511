#include "server/store/sqlite.h"

#include "parser/base/memory.h"
#include "parser/base/numbers.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>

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
    "CREATE INDEX traces_by_mapping ON traces (mapping_id);",
};

enum { BUSY_TIMEOUT_MS = 10000, HEADER_VERSION_OFFSET = 60 };

bool sql_failure(sqlite3 *db, struct error *err)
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

bool sql_run(sqlite3 *db, struct error *err, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    CLEANUP(sql_free_text) char *sql = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    if (!sql)
        return error_no_memory(err);
    errno = 0;
    return sqlite3_exec(db, sql, NULL, NULL, NULL) == SQLITE_OK || sql_failure(db, err);
}

static sqlite3_stmt *prepare(sqlite3 *db, struct error *err, const char *format, va_list arguments)
{
    CLEANUP(sql_free_text) char *sql = sqlite3_vmprintf(format, arguments);
    sqlite3_stmt *statement = NULL;
    errno = 0;
    if (!sql)
        error_no_memory(err);
    else if (sqlite3_prepare_v2(db, sql, -1, &statement, NULL) != SQLITE_OK)
        sql_failure(db, err);
    return statement;
}

sqlite3_stmt *sql_prepare(sqlite3 *db, struct error *err, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    sqlite3_stmt *statement = prepare(db, err, format, arguments);
    va_end(arguments);
    return statement;
}

bool sql_step(sqlite3_stmt *statement, bool *has_row_out, struct error *err)
{
    int code = sqlite3_step(statement);
    *has_row_out = code == SQLITE_ROW;
    return code == SQLITE_ROW || code == SQLITE_DONE ||
           sql_failure(sqlite3_db_handle(statement), err);
}

bool sql_number(sqlite3 *db, uint64_t *number_out, struct error *err, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    CLEANUP(sql_finalize) sqlite3_stmt *statement = prepare(db, err, format, arguments);
    va_end(arguments);
    bool has_row = false;
    if (!statement || !sql_step(statement, &has_row, err))
        return false;
    *number_out = has_row ? (uint64_t)sqlite3_column_int64(statement, 0) : 0;
    return true;
}

bool sql_end(sqlite3 *db, bool succeeded, struct error *err)
{
    if (succeeded && sql_run(db, err, "COMMIT"))
        return true;
    (void)sqlite3_exec(db, "ROLLBACK", NULL, NULL, NULL); // Fails if SQLite has already done it.
    return false;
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

static bool migrate(sqlite3 *db, struct error *err)
{
    uint64_t version = 0;
    if (!sql_number(db, &version, err, "PRAGMA user_version") || !check_version(version, err))
        return false;
    for (; version < COUNT_OF(migrations); version++) {
        bool done = sql_run(db, err, "BEGIN IMMEDIATE; %s PRAGMA user_version = %d",
                            migrations[version], (int)version + 1);
        // The checkpoint puts the version in the header, where an older release looks for it.
        if (!sql_end(db, done, err) || !sql_run(db, err, "PRAGMA wal_checkpoint(TRUNCATE)"))
            return false;
    }
    return true;
}

static sqlite3 *open_connection(const char *path, int flags, const char *setup, struct error *err)
{
    sqlite3 *db = NULL;
    if (sqlite3_open_v2(path, &db, flags | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK)
        sql_failure(db, err);
    else if (sql_run(db, err, "PRAGMA busy_timeout = %d; PRAGMA temp_store = MEMORY; %s",
                     BUSY_TIMEOUT_MS, setup))
        return db;
    sqlite3_close(db);
    return NULL;
}

sqlite3 *sql_open_writer(const char *path, struct error *err)
{
    if (!check_version_on_disk(path, err))
        return NULL;
    // A short log is soon reused from its start, so it takes little of a disk that is filling up.
    sqlite3 *db = open_connection(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE,
                                  "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                                  "PRAGMA wal_autocheckpoint = 100; PRAGMA foreign_keys = ON",
                                  err);
    if (!db || migrate(db, err))
        return db;
    sqlite3_close(db);
    return NULL;
}

sqlite3 *sql_open_reader(const char *path, struct error *err)
{
    return open_connection(path, SQLITE_OPEN_READWRITE, "PRAGMA query_only = ON", err);
}
