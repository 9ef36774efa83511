#include "server/cli/shared_options.h"

#include "parser/base/clock.h"
#include "server/cli/command.h"
#include "server/http/access/signing.h"
#include "server/store/copying.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>

#define REPORT_PERIOD_NS (10 * NS_PER_SECOND)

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
        print_error(id->text, cause);
    if (steady_now_ns() >= tally->report_due_ns) {
        print_tally(stderr, tally, " so far");
        tally->report_due_ns = steady_now_ns() + REPORT_PERIOD_NS;
    }
}

// The target's signing keys are replaced only if it has no traces, so that no link depends on them.
static bool copy_keys(struct database *from, struct database *to, struct error *err)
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
    return folder_lock(data_fd, path, err) && copy_source_init(&from, path, data_fd, err) &&
           copy_target_init(&to, settings, err) && copy_keys(from.catalog, to.catalog, err) &&
           copy_files(&from, &to, (struct copy_observer){count_file, tally}, err);
}

static bool run(struct invocation *call, struct error *err)
{
    (void)signal(SIGPIPE, SIG_IGN); // If a store closes its connection, retry instead of exiting.
    struct shared_settings settings = {0};
    if (call->arguments.operands.count != 1)
        return error_bad_option(err, "Name one data directory to copy.");
    if (!shared_settings_read(&call->arguments, &settings, err))
        return false;
    if (!settings.database_url)
        return error_bad_option(
            err, "Say where to copy it, with --database, --blobs and --s3-endpoint.");
    struct tally tally = {.report_due_ns = steady_now_ns() + REPORT_PERIOD_NS};
    if (!copy_directory(call->arguments.operands.items[0], &settings, &tally, err))
        return false;
    print_tally(stdout, &tally, "");
    call->status = tally.files[COPY_UNREADABLE] ? STATUS_FAILED : STATUS_DONE;
    return true;
}

const struct command copy_command = {
    .name = "copy",
    .brief = "Copy a server's data directory into PostgreSQL and S3, for replicas",
    .operands = "DIR",
    .summary = "Copies the data directory of a stopped server into the stores of replicas.\n"
               "If it is cut off, run it again: it goes on where it was.",
    .examples = "artflame copy artflame-data --database postgresql://db.example.com/artflame \\\n"
                "  --blobs s3://traces --s3-endpoint https://s3.example.com\n",
    .tables = {shared_store_options},
    .reads_environment = true,
    .run = run,
};
