#include "server/cli/files.h"

#include "parser/read/read_trace.h"
#include "parser/results/document.h"
#include "server/cli/options.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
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

static bool copy_all(int from, int to, struct error *err)
{
    char buffer[64 << 10];
    for (ssize_t count; (count = TEMP_FAILURE_RETRY(read(from, buffer, sizeof buffer)));) {
        if (count < 0)
            return error_from_errno(err, "Reading failed");
        if (!write_fully(to, buffer, (size_t)count))
            return error_from_errno(err, "Copying the input to a temporary file failed");
    }
    return true;
}

int open_input_file(const char *path, struct error *err)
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
    if (S_ISREG(status.st_mode))
        return take_descriptor(&fd);
    CLEANUP(close_descriptor) int copy = create_scratch_file(err);
    return copy >= 0 && copy_all(fd, copy, err) ? take_descriptor(&copy) : -1;
}

bool is_folder(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool is_trace_or_results(const char *path)
{
    struct error ignored;
    CLEANUP(close_descriptor) int fd = open(path, O_RDONLY | O_CLOEXEC);
    return fd >= 0 && (check_starts_as_trace(input_from_descriptor(&fd), &ignored) ||
                       input_starts_as_results(input_from_descriptor(&fd)));
}

bool would_overwrite_input(const char *output_path, const char *input_path)
{
    struct stat output;
    struct stat input;
    if (stat(output_path, &output) != 0 || !S_ISREG(output.st_mode) ||
        (strcmp(input_path, "-") == 0 ? fstat(STDIN_FILENO, &input) : stat(input_path, &input)) !=
            0)
        return false;
    return S_ISDIR(input.st_mode) ? is_trace_or_results(output_path)
                                  : output.st_dev == input.st_dev && output.st_ino == input.st_ino;
}

// The temporary file to remove if a signal ends the command, or NULL. A command writes one at a
// time.
static const char *_Atomic unfinished_path;

bool is_unfinished_output(const char *path)
{
    const char *unfinished = unfinished_path;
    return unfinished && strcmp(basename(unfinished), basename(path)) == 0;
}

static void remove_unfinished_and_end(int number)
{
    const char *path = unfinished_path;
    if (path)
        unlink(path);
    (void)raise(number);
}

static void remove_on_signals(const char *path)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction removal = {.sa_handler = remove_unfinished_and_end,
                                      .sa_flags = (int)SA_RESETHAND};
    unfinished_path = path;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction before;
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(numbers[i], &removal, NULL);
    }
}

static void forget_side_file(struct output_file *output)
{
    if (output->side_path)
        unfinished_path = NULL;
    free(output->side_path);
    output->side_path = NULL;
}

// `replaced` is the status of the file at `path`, whose permissions stay, or NULL if there is none.
static bool open_side_file(struct output_file *output, const char *path,
                           const struct stat *replaced, struct error *err)
{
    // If the path is a symbolic link, replace its target.
    output->path = realpath(path, NULL);
    output->path = output->path ? output->path : strdup(path);
    char *side_path;
    if (!output->path || asprintf(&side_path, "%s.%d.part", output->path, (int)getpid()) < 0)
        return error_no_memory(err);
    mode_t mode = replaced ? replaced->st_mode & ACCESSPERMS : DEFFILEMODE;
    output->fd = open(side_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (output->fd < 0) {
        error_from_errno(err, "Creating %s failed", path);
        free(side_path);
        return false;
    }
    output->side_path = side_path;
    remove_on_signals(side_path);
    if (replaced)
        (void)fchmod(output->fd, mode); // Overrides the umask. Some file systems refuse this.
    return true;
}

static bool open_output(struct output_file *output, const char *path, struct error *err)
{
    if (strcmp(path, "-") == 0) {
        output->fd = STDOUT_FILENO;
        return true;
    }
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (!exists || S_ISREG(status.st_mode))
        return open_side_file(output, path, exists ? &status : NULL, err);
    output->fd = open(path, O_WRONLY | O_CLOEXEC); // A device or a pipe.
    return output->fd >= 0 || error_from_errno(err, "Opening %s failed", path);
}

bool output_file_init(struct output_file *output, const char *path, bool gzip, uint64_t max_bytes,
                      struct error *err)
{
    *output = (struct output_file){0};
    if (!open_output(output, path, err))
        return false;
    if (gzip && isatty(output->fd))
        return error_bad_option(err,
                                "This format is not text. Name a file with -o, or use a pipe.");
    return writer_init(
        &output->writer,
        (struct writer_options){.fd = output->fd, .gzip = gzip, .max_bytes = max_bytes}, err);
}

void output_file_deinit(struct output_file *output)
{
    writer_deinit(&output->writer);
    if (output->fd > STDERR_FILENO)
        close(output->fd);
    if (output->side_path)
        unlink(output->side_path);
    forget_side_file(output);
    free(output->path);
}

bool output_file_commit(struct output_file *output, struct error *err)
{
    if (!writer_finish(&output->writer, err))
        return false;
    if (output->side_path && rename(output->side_path, output->path) != 0)
        return error_from_errno(err, "Creating %s failed", output->path);
    forget_side_file(output);
    return true;
}
