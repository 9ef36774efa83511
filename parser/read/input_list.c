#include "parser/read/input_list.h"

#include "parser/base/text.h"
#include "parser/base/units.h"
#include "parser/read/archive.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <sys/stat.h>

// Copies the item's texts.
static bool add_item(struct input_list *list, const char *name, const char *path,
                     struct listed_input item, struct error *err)
{
    if (!array_reserve(&list->items, 1, err))
        return false;
    item.name = strdup(name);
    item.path = strdup(path);
    list->items.items[list->items.count++] = item;
    if (item.name && !text_is_utf8(span_of(name)))
        text_make_printable(item.name);
    return (item.name && item.path) || error_no_memory(err);
}

bool input_list_init_file(struct input_list *list, int fd, uint64_t max_unpacked_bytes,
                          struct error *err)
{
    *list = (struct input_list){.kind = is_zip_file(fd) ? INPUTS_ZIP : INPUTS_FILE, .fd = fd};
    if (list->kind == INPUTS_FILE) {
        struct stat status;
        return (fstat(fd, &status) == 0 || error_from_errno(err, "Reading failed")) &&
               add_item(list, "", "", (struct listed_input){.size_bytes = (uint64_t)status.st_size},
                        err);
    }
    list->zip = archive_open(fd, max_unpacked_bytes, err);
    for (size_t i = 0; list->zip && i < archive_count(list->zip); i++) {
        struct archive_entry entry = archive_entry(list->zip, i);
        struct listed_input item = {.size_bytes = entry.size_bytes, .zip_entry = i};
        if (!text_ends_with(entry.name, "/") && !add_item(list, entry.name, "", item, err))
            return false;
    }
    return list->zip != NULL;
}

static int compare_names(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void close_walk(FTS **walk)
{
    if (*walk)
        fts_close(*walk);
}

// A link to a file is followed, but a link to a folder is not.
static bool add_folder_entry(struct input_list *list, const FTSENT *entry, const char *folder,
                             struct error *err)
{
    const char *name = entry->fts_path + strlen(folder);
    name += strspn(name, "/");
    errno = entry->fts_errno;
    if (errno)
        return error_from_errno(err, "Reading %.200s failed", entry->fts_path);
    struct stat status;
    return stat(entry->fts_path, &status) != 0 || !S_ISREG(status.st_mode) ||
           add_item(list, name, entry->fts_path,
                    (struct listed_input){.size_bytes = (uint64_t)status.st_size}, err);
}

bool input_list_init_folder(struct input_list *list, const char *path, struct error *err)
{
    *list = (struct input_list){.kind = INPUTS_FOLDER, .fd = -1};
    char *const roots[] = {(char *)path, NULL};
    CLEANUP(close_walk)
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, compare_names);
    size_t count = 0;
    for (const FTSENT *entry; walk && (errno = 0, entry = fts_read(walk));) {
        count += entry->fts_level > 0 && entry->fts_info != FTS_DP;
        if (count > MAX_ARCHIVE_ENTRIES)
            return error_set(err, ERROR_TOO_LARGE, "too_many_entries",
                             "The folder has more than %s entries, which is the limit.",
                             format_count(MAX_ARCHIVE_ENTRIES).text);
        if (!add_folder_entry(list, entry, path, err))
            return false;
    }
    return !errno || error_from_errno(err, "Reading the folder failed");
}

void input_list_deinit(struct input_list *list)
{
    for (size_t i = 0; i < list->items.count; i++) {
        free(list->items.items[i].name);
        free(list->items.items[i].path);
    }
    free(list->items.items);
    archive_close(list->zip);
    if (list->kind == INPUTS_FOLDER)
        close_descriptor(&list->fd);
}

bool input_list_open(struct input_list *list, size_t number, struct input *input_out,
                     struct error *err)
{
    const struct listed_input *item = &list->items.items[number];
    if (list->kind == INPUTS_FOLDER) {
        close_descriptor(&list->fd);
        list->fd = open(item->path, O_RDONLY | O_CLOEXEC);
        if (list->fd < 0)
            return error_from_errno(err, "Opening %.200s failed", item->name);
    }
    *input_out =
        list->zip ? archive_input(list->zip, item->zip_entry) : input_from_descriptor(&list->fd);
    return true;
}
