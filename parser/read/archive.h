// The entries of a zip file, each readable as an input.
#pragma once
#include "parser/read/input.h"
#include "parser/read/zip_directory.h"

struct archive;

// Decides by the file's first bytes. A zip that is one Perfetto trace does not count.
bool is_zip_file(int fd);

// Reads the directory of the zip in `fd`, which stays the caller's. `max_unpacked_bytes` limits the
// total that is unpacked from it, in which bytes that are read again do not count again.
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

// Counts at least `bytes` for that entry against the limit, for a caller who knows that it will
// unpack so many, or who has unpacked the entry further. Fails past the limit.
MUST_CHECK bool archive_count_unpacked(struct archive *archive, size_t number, uint64_t bytes,
                                       struct error *err);

uint64_t archive_max_unpacked_bytes(const struct archive *archive);
