#include "parser/read/archive.h"

#include "parser/base/memory.h"
#include "parser/base/numbers.h"
#include "parser/base/text.h"
#include "parser/model/limits.h"
#include "parser/read/perfetto.h"

#include <fcntl.h>
#include <zip.h>

struct archive {
    zip_t *zip;
    uint64_t max_unpacked_bytes;
    uint64_t unpacked_bytes;
    uint64_t *counted_bytes; // By entry, its share of `unpacked_bytes`.
    size_t number;           // Of the entry being read.
    zip_file_t *file;        // NULL until its first read.
    uint64_t offset;
};

bool is_zip_file(int fd)
{
    char bytes[PERFETTO_ZIP_PEEK_BYTES];
    ssize_t count = pread(fd, bytes, sizeof bytes, 0);
    struct span start = {bytes, count < 0 ? 0 : (size_t)count};
    return (span_starts_with(start, "PK\3\4") || span_starts_with(start, "PK\5\6")) &&
           !is_perfetto_zip(start);
}

static bool error_from_zip(struct error *err, const char *subject, zip_error_t *cause)
{
    int code = zip_error_code_zip(cause);
    if (code == ZIP_ER_MEMORY)
        return error_no_memory(err);
    if (code == ZIP_ER_NOPASSWD || code == ZIP_ER_ENCRNOTSUPP || code == ZIP_ER_COMPNOTSUPP)
        return error_set(
            err, ERROR_UNSUPPORTED, "unsupported_zip",
            "%.150s is encrypted, or packed by a method that artflame lacks. Unpack the zip first.",
            subject);
    return error_set(err, ERROR_DAMAGED, "damaged_zip",
                     "%.150s is damaged or cut off (%s). Download the zip again.", subject,
                     zip_error_strerror(cause));
}

static bool open_zip(struct archive *archive, int fd, struct error *err)
{
    CLEANUP(close_descriptor) int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    if (copy < 0)
        return error_from_errno(err, "Reading the zip failed");
    int code = 0;
    archive->zip = zip_fdopen(copy, 0, &code);
    if (!archive->zip) {
        zip_error_t cause;
        zip_error_init_with_code(&cause, code);
        error_from_zip(err, "The zip", &cause);
        zip_error_fini(&cause);
        return false;
    }
    take_descriptor(&copy); // libzip has closed it.
    archive->counted_bytes = allocate(archive_count(archive), sizeof *archive->counted_bytes, err);
    return archive->counted_bytes != NULL;
}

struct archive *archive_open(int fd, uint64_t max_unpacked_bytes, struct error *err)
{
    struct archive *archive = allocate(1, sizeof *archive, err);
    if (!archive || !zip_directory_check(fd, err) || !open_zip(archive, fd, err)) {
        archive_close(archive);
        return NULL;
    }
    archive->max_unpacked_bytes = max_unpacked_bytes;
    return archive;
}

static void close_entry(struct archive *archive)
{
    if (archive->file)
        zip_fclose(archive->file);
    archive->file = NULL;
    archive->offset = 0;
}

void archive_close(struct archive *archive)
{
    if (archive && archive->zip) {
        close_entry(archive);
        zip_discard(archive->zip);
        free(archive->counted_bytes);
    }
    free(archive);
}

size_t archive_count(const struct archive *archive)
{
    return (size_t)zip_get_num_entries(archive->zip, 0);
}

struct archive_entry archive_entry(const struct archive *archive, size_t number)
{
    zip_stat_t status;
    if (zip_stat_index(archive->zip, number, ZIP_FL_ENC_GUESS, &status) != 0)
        return (struct archive_entry){.name = "?"};
    bool is_named = status.name && text_is_utf8(span_of(status.name));
    return (struct archive_entry){is_named ? status.name : "?", status.size, status.crc};
}

static bool read_entry(void *context, uint64_t offset, void *buffer, size_t capacity,
                       size_t *count_out, struct error *err)
{
    struct archive *archive = context;
    if (offset < archive->offset)
        close_entry(archive);
    if (!archive->file)
        archive->file = zip_fopen_index(archive->zip, archive->number, 0);
    if (!archive->file)
        return error_from_zip(err, archive_entry(archive, archive->number).name,
                              zip_get_error(archive->zip));
    zip_int64_t count = zip_fread(archive->file, buffer, capacity);
    if (count < 0)
        return error_from_zip(err, archive_entry(archive, archive->number).name,
                              zip_file_get_error(archive->file));

    *count_out = (size_t)count;
    archive->offset += (uint64_t)count;
    return archive_count_unpacked(archive, archive->number, archive->offset, err);
}

struct input archive_input(struct archive *archive, size_t number)
{
    close_entry(archive);
    archive->number = number;
    return (struct input){read_entry, archive};
}

bool archive_count_unpacked(struct archive *archive, size_t number, uint64_t bytes,
                            struct error *err)
{
    uint64_t added_bytes = saturating_sub(bytes, archive->counted_bytes[number]);
    if (added_bytes > archive->max_unpacked_bytes - archive->unpacked_bytes)
        return error_unpacks_too_large(err, archive->max_unpacked_bytes);
    archive->counted_bytes[number] += added_bytes;
    archive->unpacked_bytes += added_bytes;
    return true;
}

uint64_t archive_max_unpacked_bytes(const struct archive *archive)
{
    return archive->max_unpacked_bytes;
}
