#include "server/cli/shared_options.h"

#include "parser/base/clock.h"
#include "server/http/access/signing.h"
#include "server/store/copying.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>

#define REPORT_PERIOD_NS (10 * NS_PER_SECOND)

static const struct command_spec command = {
    .name = "copy",
    .operands = "DIR",
    .summary = "Copies the data directory of a stopped server into the stores of replicas.\n"
               "If it is cut off, run it again: it goes on where it was.",
    .examples = "artflame copy artflame-data --database postgresql://db.example.com/artflame \\\n"
                "  --blobs s3://traces --s3-endpoint https://s3.example.com\n",
    .tables = {shared_store_options},
    .reads_environment = true,
};

struct tally {
    uint64_t files[COPY_OUTCOME_COUNT];
    uint64_t report_due_ns;
};

static void print_tally(FILE *out, const struct tally *tally, const char *ending)
{
    const uint64_t *files = tally->files;
    (void)fprintf(out, "%s copied, %s already there, %s left out%s\n",
                  format_count(files[COPY_DONE]).text, format_count(files[COPY_WAS_THERE]).text,
                  format_count(files[COPY_UNREADABLE]).text, ending);
}

static void count_file(void *context, const struct content_id *id, enum copy_outcome outcome,
                       const struct error *cause)
{
    struct tally *tally = context;
    tally->files[outcome]++;
    if (cause)
        (void)report_failure(command.name, id->text, cause);
    if (steady_now_ns() >= tally->report_due_ns) {
        print_tally(stderr, tally, " so far");
        tally->report_due_ns = steady_now_ns() + REPORT_PERIOD_NS;
    }
}

// Replicas that have been started, but hold nothing yet, have keys that nothing depends on.
static bool copy_keys(struct catalog *from, struct catalog *to, struct error *err)
{
    struct catalog_totals totals;
    bool are_same = false;
    if (!catalog_totals(to, &totals, err) ||
        !signing_copy_keys(from, to, !totals.traces, &are_same, err))
        return false;
    if (!are_same)
        (void)fputs(
            "artflame: The database has traces and keys of its own. It keeps them, so signed "
            "links or sign-ins of the old server will not work there.\n",
            stderr);
    return true;
}

static bool copy_directory(const char *path, const struct shared_settings *settings,
                           struct tally *tally, struct error *err)
{
    CLEANUP(close_descriptor) int data_fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (data_fd < 0)
        return error_from_errno(err, "Cannot open %s", path);
    if (faccessat(data_fd, "catalog.sqlite", R_OK, 0) != 0)
        return error_from_errno(err, "%s is not a data directory: catalog.sqlite", path);
    CLEANUP(copy_end_deinit) struct copy_end from = {0};
    CLEANUP(copy_end_deinit) struct copy_end to = {0};
    return lock_folder(data_fd, path, err) && copy_source_init(&from, path, data_fd, err) &&
           copy_target_init(&to, settings, err) && copy_keys(from.catalog, to.catalog, err) &&
           copy_files(&from, &to, (struct copy_observer){count_file, tally}, err);
}

static bool read_usage(const struct arguments *arguments, struct shared_settings *settings,
                       struct error *err)
{
    if (arguments->operands.count != 1)
        return error_set(err, ERROR_USAGE, "bad_option", "Name one data directory to copy.");
    return read_shared_settings(arguments, settings, err) &&
           (settings->database_url ||
            error_set(err, ERROR_USAGE, "bad_option",
                      "Say where to copy it, with --database, --blobs and --s3-endpoint."));
}

enum exit_status copy_command(int argc, char **argv)
{
    CLEANUP(arguments_deinit) struct arguments arguments;
    enum exit_status status = STATUS_DONE;
    if (!arguments_init(&arguments, &command, argc, argv, &status))
        return status;
    (void)signal(SIGPIPE, SIG_IGN); // A store that hangs up is tried again.
    struct shared_settings settings = {0};
    struct tally tally = {.report_due_ns = steady_now_ns() + REPORT_PERIOD_NS};
    struct error err;
    if (!read_usage(&arguments, &settings, &err) ||
        !copy_directory(arguments.operands.items[0], &settings, &tally, &err))
        return report_failure(command.name, NULL, &err);
    print_tally(stdout, &tally, "");
    return tally.files[COPY_UNREADABLE] ? STATUS_FAILED : STATUS_DONE;
}
