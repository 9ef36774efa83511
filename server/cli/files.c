#include "server/cli/files.h"

#include "parser/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

int create_scratch_file(struct error *err)
{
    const char *folder = getenv("TMPDIR");
    folder = folder && *folder ? folder : "/tmp";
    CLEANUP(free_pointer) char *path = NULL;
    if (asprintf(&path, "%s/artflame-XXXXXX", folder) < 0) {
        path = NULL;
        error_no_memory(err);
        return -1;
    }
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd < 0)
        error_from_errno(err, "Creating a temporary file in %s (set TMPDIR to change that) failed",
                         folder);
    else
        unlink(path);
    return fd;
}

static bool copy_all(int from, int to, uint64_t *size_bytes_out, struct error *err)
{
    char buffer[64 << 10];
    *size_bytes_out = 0;
    for (ssize_t count; (count = TEMP_FAILURE_RETRY(read(from, buffer, sizeof buffer)));) {
        if (count < 0)
            return error_from_errno(err, "Reading failed");
        if (!write_fully(to, buffer, (size_t)count))
            return error_from_errno(err, "Copying the input to a temporary file failed");
        *size_bytes_out += (uint64_t)count;
    }
    return true;
}

int open_input_file(const char *path, uint64_t *size_bytes_out, struct error *err)
{
    CLEANUP(close_descriptor)
    int fd = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0) {
        error_from_errno(err, "Opening it failed");
        return -1;
    }
    if (S_ISDIR(status.st_mode)) {
        error_set(err, ERROR_UNSUPPORTED, "not_a_file", "This is a folder. Name a file in it.");
        return -1;
    }
    *size_bytes_out = (uint64_t)status.st_size;
    if (S_ISREG(status.st_mode))
        return take_descriptor(&fd);
    CLEANUP(close_descriptor) int copy = create_scratch_file(err);
    return copy >= 0 && copy_all(fd, copy, size_bytes_out, err) ? take_descriptor(&copy) : -1;
}

bool is_same_file(const char *path, const char *other_path)
{
    struct stat file;
    struct stat other;
    return stat(path, &file) == 0 && stat(other_path, &other) == 0 && S_ISREG(file.st_mode) &&
           file.st_dev == other.st_dev && file.st_ino == other.st_ino;
}

static bool open_side_file(struct output_file *output, const char *path, struct error *err)
{
    // Through a link, it is the file behind it that gets replaced.
    output->path = realpath(path, NULL);
    output->path = output->path ? output->path : strdup(path);
    char *side_path;
    if (!output->path || asprintf(&side_path, "%s.%d.part", output->path, (int)getpid()) < 0)
        return error_no_memory(err);
    output->fd = open(side_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (output->fd >= 0) {
        output->side_path = side_path;
        return true;
    }
    error_from_errno(err, "Creating %s failed", path);
    free(side_path);
    return false;
}

static bool open_output(struct output_file *output, const char *path, struct error *err)
{
    struct stat status;
    if (strcmp(path, "-") == 0)
        output->fd = STDOUT_FILENO;
    else if (stat(path, &status) != 0 || S_ISREG(status.st_mode))
        return open_side_file(output, path, err);
    else
        output->fd = open(path, O_WRONLY | O_CLOEXEC); // A device or a pipe.
    return output->fd >= 0 || error_from_errno(err, "Opening %s failed", path);
}

static bool start_output(struct output_file *output, const char *path, bool gzip,
                         uint64_t max_bytes, struct error *err)
{
    *output = (struct output_file){0};
    if (!open_output(output, path, err))
        return false;
    if (gzip && isatty(output->fd))
        return error_set(err, ERROR_USAGE, "bad_option",
                         "This format is not text. Name a file with -o, or use a pipe.");
    return writer_init(&output->writer, (struct writer_options){output->fd, gzip, max_bytes}, err);
}

bool output_file_init(struct output_file *output, const char *path, uint64_t max_bytes,
                      struct error *err)
{
    return start_output(output, path, text_ends_with(path, ".gz"), max_bytes, err);
}

bool output_file_init_gzipped(struct output_file *output, const char *path, uint64_t max_bytes,
                              struct error *err)
{
    return start_output(output, path, true, max_bytes, err);
}

void output_file_deinit(struct output_file *output)
{
    writer_deinit(&output->writer);
    if (output->fd > STDERR_FILENO)
        close(output->fd);
    if (output->side_path)
        unlink(output->side_path);
    free(output->side_path);
    free(output->path);
}

bool output_file_commit(struct output_file *output, struct error *err)
{
    if (!writer_finish(&output->writer, err))
        return false;
    if (output->side_path && rename(output->side_path, output->path) != 0)
        return error_from_errno(err, "Creating %s failed", output->path);
    free(output->side_path);
    output->side_path = NULL;
    return true;
}
