#include "server/store/settling.h"

#include <fcntl.h>
#include <stdio.h>

// An empty file in the scratch folder marks a change, so that the next start can finish the job. A
// blob without a mark is never removed, so a lost or outdated catalog costs no original.
#define MARK_PREFIX "unsettled-"

struct mark {
    char name[sizeof MARK_PREFIX + CONTENT_ID_DIGITS];
};

static struct mark mark_of(const struct content_id *id)
{
    struct mark mark;
    (void)snprintf(mark.name, sizeof mark.name, MARK_PREFIX "%s", id->text);
    return mark;
}

// Failing is harmless enough to go on: at worst, a crash then leaves an unlisted blob.
void mark_unsettled(struct store *store, const struct content_id *id)
{
    if (store->catalog->database->is_shared)
        return; // The ledger does this for replicas, whose disks may not come back.
    int fd = openat(store->scratch_fd, mark_of(id).name, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    close_descriptor(&fd);
}

void remove_index(struct store *store, const struct content_id *id)
{
    disk_cache_remove(store->cache, SHELF_INDEXES, id);
    index_cache_remove(&store->indexes, id);
}

// Removes the id's files unless the catalog lists it. The mark stays if that cannot be done.
void settle(struct store *store, const struct content_id *id)
{
    struct error err;
    bool is_listed = false;
    if (!catalog_has(store->catalog, id, &is_listed, &err))
        return;
    if (!is_listed) {
        remove_index(store, id);
        if (!store->blobs->remove(store->blobs, id, &err))
            return;
    }
    (void)unlinkat(store->scratch_fd, mark_of(id).name, 0);
}

bool settle_after_start(struct store *store, struct error *err)
{
    DIR *folder = list_folder(store->scratch_fd, err);
    if (!folder)
        return false;
    for (const struct dirent *file = readdir(folder); file; file = readdir(folder)) {
        struct content_id id;
        if (content_id_parse(span_of(file->d_name), &id))
            (void)unlinkat(store->scratch_fd, file->d_name, 0);
        else if (text_starts_with(file->d_name, MARK_PREFIX) &&
                 content_id_parse(span_of(file->d_name + strlen(MARK_PREFIX)), &id))
            settle(store, &id);
    }
    closedir(folder);
    return true;
}
