// The entries of a zip file, each readable as an input.
#pragma once
#include "parser/read/input.h"

enum { MAX_ARCHIVE_ENTRIES = 200000 };

struct archive;

// By its first bytes.
bool is_zip_file(int fd);

// Reads the directory of the zip in `fd`, which stays the caller's. All that is read through this
// archive together may unpack to `max_unpacked_bytes`.
MUST_CHECK struct archive *archive_open(int fd, uint64_t max_unpacked_bytes, struct error *err);
void archive_close(struct archive *archive); // Accepts NULL.

size_t archive_count(const struct archive *archive);

struct archive_entry {
    const char *name;    // Valid UTF-8, lent until the archive is closed. A folder's ends in '/'.
    uint64_t size_bytes; // As the directory claims.
    uint32_t crc32;
};

struct archive_entry archive_entry(const struct archive *archive, size_t number);

// Only one entry can be read at a time: this ends the input that it gave before. A wrong checksum
// shows as a failure of the last read.
struct input archive_input(struct archive *archive, size_t number);

// Fills `err` and returns false.
bool error_no_trace_in_zip(struct error *err, size_t entry_count);
