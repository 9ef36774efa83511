#include "parser/read/zip_directory.h"

#include "parser/base/memory.h"
#include "parser/base/numbers.h"
#include "parser/base/units.h"

#include <string.h>
#include <sys/stat.h>

// The records of the format, and the places of the fields that are used here.
#define END_MAGIC "PK\5\6"
#define END64_MAGIC "PK\6\6"
#define LOCATOR_MAGIC "PK\6\7"
#define ENTRY_MAGIC "PK\1\2"
enum { END_BYTES = 22, END_OFFSET_AT = 16 };
enum { LOCATOR_BYTES = 20, LOCATOR_OFFSET_AT = 8 };
enum { END64_BYTES = 56, END64_COUNT_AT = 32, END64_OFFSET_AT = 48 };
enum { ENTRY_BYTES = 46, ENTRY_LENGTHS_AT = 28 };

// The end record may have a comment after it, and the locator of a Zip64 end record before it.
enum { BUFFER_BYTES = LOCATOR_BYTES + END_BYTES + UINT16_MAX + 1 };

struct tally {
    int fd;
    uint64_t entry_count;
    uint64_t bytes;
};

static size_t read_up_to(int fd, uint8_t *buffer, size_t capacity, uint64_t offset)
{
    ssize_t count = pread(fd, buffer, capacity, (off_t)offset);
    return count < 0 ? 0 : (size_t)count;
}

static bool has_magic(const uint8_t *record, const char *magic)
{
    return memcmp(record, magic, strlen(magic)) == 0;
}

static bool is_within_limits(const struct tally *tally)
{
    return tally->entry_count <= MAX_ARCHIVE_ENTRIES && tally->bytes <= MAX_ZIP_DIRECTORY_BYTES;
}

// Counts the entries themselves, since the count in a plain end record wraps at 65,536.
static void add_entries(struct tally *tally, uint64_t offset)
{
    uint8_t buffer[16 << 10];
    size_t count = 0;
    for (size_t at = 0; is_within_limits(tally);) {
        if (at + ENTRY_BYTES > count) {
            offset += at;
            at = 0;
            count = read_up_to(tally->fd, buffer, sizeof buffer, offset);
        }
        if (count < ENTRY_BYTES || !has_magic(buffer + at, ENTRY_MAGIC))
            return;
        const uint8_t *lengths = buffer + at + ENTRY_LENGTHS_AT;
        size_t bytes =
            (size_t)ENTRY_BYTES + load_u16(lengths) + load_u16(lengths + 2) + load_u16(lengths + 4);
        tally->entry_count++;
        tally->bytes += bytes;
        at += bytes;
    }
}

static void add_zip64_directory(struct tally *tally, const uint8_t *locator)
{
    uint8_t end[END64_BYTES];
    if (read_up_to(tally->fd, end, sizeof end, load_u64(locator + LOCATOR_OFFSET_AT)) <
            sizeof end ||
        !has_magic(end, END64_MAGIC))
        return;
    // libzip makes room for as many entries as this record claims.
    uint64_t claimed_count = load_u64(end + END64_COUNT_AT);
    if (claimed_count > MAX_ARCHIVE_ENTRIES)
        tally->entry_count = claimed_count;
    add_entries(tally, load_u64(end + END64_OFFSET_AT));
}

bool zip_directory_check(int fd, struct error *err)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return error_from_errno(err, "Reading the zip failed");
    uint8_t tail[BUFFER_BYTES];
    size_t count =
        read_up_to(fd, tail, sizeof tail, saturating_sub((uint64_t)status.st_size, sizeof tail));

    // libzip tries everything that looks like an end record, so they all count.
    struct tally tally = {.fd = fd};
    for (size_t at = 0; at + END_BYTES <= count; at++) {
        if (!has_magic(tail + at, END_MAGIC))
            continue;
        if (at >= LOCATOR_BYTES && has_magic(tail + at - LOCATOR_BYTES, LOCATOR_MAGIC))
            add_zip64_directory(&tally, tail + at - LOCATOR_BYTES);
        else
            add_entries(&tally, load_u32(tail + at + END_OFFSET_AT));
    }
    return is_within_limits(&tally) ||
           error_set(err, ERROR_TOO_LARGE, "too_many_entries",
                     "The zip has more than %s entries, or more than %s of their names, which is "
                     "the limit. Split it.",
                     format_count(MAX_ARCHIVE_ENTRIES).text,
                     format_size(MAX_ZIP_DIRECTORY_BYTES).text);
}
