#include "server/store/reconcile.h"

#include <fcntl.h>
#include <stdio.h>

// An empty file in the scratch folder marks a change in progress, so that the next start can finish
// it. A blob without a mark is never removed, so a lost or outdated catalog loses no uploaded file.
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

void store_restore_folders(struct store *store)
{
    folder_restore(store->data_fd, "scratch", store->scratch_fd);
    folder_restore(store->data_fd, "indexes", store->indexes_fd);
    if (store->cache)
        folder_restore(store->data_fd, "fetched", disk_cache_folder(store->cache, CACHE_FETCHED));
}

// A failure is ignored: at worst, a crash then leaves a blob that the catalog does not list.
void store_mark_change(struct store *store, const struct content_id *id)
{
    if (store->catalog->is_shared)
        return; // The ledger does this for replicas, whose disks may not come back.
    int fd = openat(store->scratch_fd, mark_of(id).name, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    close_descriptor(&fd);
}

// The caches keep files by id, so the number goes into the id's last byte.
struct content_id store_index_name(const struct content_id *id, uint32_t app_number)
{
    _Static_assert(MAX_OTHER_PROCESSES <= UINT8_MAX, "the number must fit");
    struct content_id name = *id;
    char *last_digits = name.text + CONTENT_ID_DIGITS - 2;
    uint8_t last = (uint8_t)(strtoul(last_digits, NULL, 16) ^ app_number);
    format_hex(&last, 1, last_digits);
    return name;
}

void store_remove_index(struct store *store, const struct content_id *id)
{
    disk_cache_remove(store->cache, CACHE_INDEXES, id);
    index_cache_remove(&store->indexes, id);
}

// Removes the id's files unless the catalog lists it. The mark stays if that cannot be done.
void store_reconcile(struct store *store, const struct content_id *id)
{
    struct error err;
    bool is_listed = false;
    if (!catalog_has(store->catalog, id, &is_listed, &err))
        return;
    if (!is_listed) {
        for (uint32_t app_number = 0; app_number <= MAX_OTHER_PROCESSES; app_number++) {
            struct content_id name = store_index_name(id, app_number);
            store_remove_index(store, &name);
        }
        if (!store->blobs->remove(store->blobs, id, &err))
            return;
    }
    (void)unlinkat(store->scratch_fd, mark_of(id).name, 0);
}

bool store_reconcile_at_start(struct store *store, struct error *err)
{
    DIR *folder = folder_list(store->scratch_fd, err);
    if (!folder)
        return false;
    for (const struct dirent *file = readdir(folder); file; file = readdir(folder)) {
        struct content_id id;
        if (content_id_parse(span_of(file->d_name), &id))
            (void)unlinkat(store->scratch_fd, file->d_name, 0);
        else if (text_starts_with(file->d_name, MARK_PREFIX) &&
                 content_id_parse(span_of(file->d_name + strlen(MARK_PREFIX)), &id))
            store_reconcile(store, &id);
    }
    closedir(folder);
    // No other server uses this catalog, so any hold left in it is that of a crashed upload. If it
    // cannot be released, as on a full disk, it runs out by itself.
    struct error ignored;
    if (!store->catalog->is_shared)
        (void)!catalog_release_hold(store->catalog, NULL, false, &ignored);
    return true;
}
