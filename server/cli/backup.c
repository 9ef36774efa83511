#include "server/store/backup.h"

#include "server/cli/command.h"

#include <stdio.h>

static void count_file(void *context, const struct content_id *id, enum copy_outcome outcome,
                       const struct error *cause)
{
    uint64_t *files = context;
    files[outcome]++;
    if (cause)
        print_error(id->text, cause);
}

static bool run(struct invocation *call, struct error *err)
{
    const text_list *paths = &call->arguments.operands;
    if (paths->count != 2)
        return error_bad_option(err, "Name the data directory, and the folder for its backup.");
    uint64_t files[COPY_OUTCOME_COUNT] = {0};
    if (!backup_write(paths->items[0], paths->items[1], (struct copy_observer){count_file, files},
                      err))
        return false;
    printf("Copied the catalog. Files: %s new, %s left out.\n", format_count(files[COPY_DONE]).text,
           format_count(files[COPY_UNREADABLE]).text);
    call->status = files[COPY_UNREADABLE] ? STATUS_FAILED : STATUS_DONE;
    return true;
}

const struct command backup_command = {
    .name = "backup",
    .brief = "Back up a server's data directory while it runs, or restore it",
    .operands = "FROM TO",
    .summary =
        "Copies the data directory FROM into the folder TO, while its server keeps running.\n"
        "A later run copies only new files. To restore, copy the backup to an empty folder.",
    .examples = "artflame backup /var/lib/artflame /srv/artflame-backup",
    .run = run,
};
