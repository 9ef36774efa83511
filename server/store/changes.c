// The part of the store that adds and removes files. A blob is stored before the catalog lists it,
// and removed after the catalog has let go of it.
#include "server/store/store.h"

#include "parser/base/clock.h"
#include "server/store/base/room.h"
#include "server/store/settling.h"

#define EXPIRY_BUDGET_NS (200 * NS_PER_MS)

// `failure` is NULL if the upload was stored.
static void settle_arrival(struct store *store, const struct arrival *arrival,
                           const struct error *failure)
{
    // Asking a store that is down would only delay the answer. A later sweep sees to it.
    if (failure && strcmp(failure->code, STORE_UNAVAILABLE) == 0)
        return;
    struct error ignored;
    if (failure && store->blobs->abandon)
        (void)store->blobs->abandon(store->blobs, &arrival->blob, &ignored);
    settle(store, &arrival->id);
}

bool store_put(struct store *store, struct received *received, json_t *summary,
               const struct entry_changes *changes, struct entry *entry_out, bool *is_new_out,
               struct error *err)
{
    const struct content_id *id = &received->id;
    struct arrival arrival = {.id = *id, .size_bytes = received->size_bytes, .summary = summary};
    CLEANUP(id_lock_release) struct id_lock lock;
    id_lock_take(&lock, &store->locks, id);
    mark_unsettled(store, id);
    // Bytes that are here already are stored again, which mends a lost or damaged file.
    bool stored = store->blobs->put(store->blobs, id, &received->original, &arrival.blob, err);
    if (stored)
        remove_index(store, id);
    stored = stored && scratch_file_move(&received->index_file, store->indexes_fd, id->text, err) &&
             catalog_put(store->catalog, &arrival, changes, entry_out, is_new_out, err);
    disk_cache_add(store->cache, SHELF_INDEXES, id);
    settle_arrival(store, &arrival, stored ? NULL : err);
    return stored;
}

bool store_put_artifact(struct store *store, enum artifact_kind kind, struct received *received,
                        json_t *summary, const char *file_name, struct artifact *artifact_out,
                        bool *is_new_out, struct error *err)
{
    const struct content_id *id = &received->id;
    struct arrival arrival = {.id = *id, .size_bytes = received->size_bytes, .summary = summary};
    CLEANUP(id_lock_release) struct id_lock lock;
    id_lock_take(&lock, &store->locks, id);
    mark_unsettled(store, id);
    bool stored = store->blobs->put(store->blobs, id, &received->original, &arrival.blob, err) &&
                  catalog_put_artifact(store->catalog, kind, &arrival, file_name, artifact_out,
                                       is_new_out, err);
    settle_arrival(store, &arrival, stored ? NULL : err);
    return stored;
}

enum removal { REMOVE_TRACE, REMOVE_MAPPING, REMOVE_PROFILE, REMOVE_EXPIRED };

static bool unlist(struct store *store, enum removal removal, const struct content_id *id,
                   struct error *err)
{
    struct catalog *catalog = store->catalog;
    bool was_trace = false;
    switch (removal) {
    case REMOVE_TRACE:
        return catalog_remove(catalog, id, err);
    case REMOVE_MAPPING:
        return catalog_remove_artifact(catalog, ARTIFACT_MAPPING, id, err);
    case REMOVE_PROFILE:
        return catalog_remove_artifact(catalog, ARTIFACT_PROFILE, id, err);
    case REMOVE_EXPIRED:
        break;
    }
    if (!catalog_remove_expired(catalog, &store->settings.retention, id, &was_trace, err))
        return false;
    store->expired_traces += was_trace;
    return true;
}

static bool remove_file(struct store *store, enum removal removal, const struct content_id *id,
                        struct error *err)
{
    CLEANUP(id_lock_release) struct id_lock lock;
    id_lock_take(&lock, &store->locks, id);
    mark_unsettled(store, id);
    bool removed = unlist(store, removal, id, err);
    if (!removed && err->kind == ERROR_DISK_FULL && ballast_drop(store->ballast_fd))
        removed = unlist(store, removal, id, err);
    settle(store, id);
    ballast_fill(store->ballast_fd);
    return removed;
}

bool store_remove(struct store *store, const struct content_id *id, struct error *err)
{
    return remove_file(store, REMOVE_TRACE, id, err);
}

bool store_remove_artifact(struct store *store, enum artifact_kind kind,
                           const struct content_id *id, struct error *err)
{
    return remove_file(store, kind == ARTIFACT_MAPPING ? REMOVE_MAPPING : REMOVE_PROFILE, id, err);
}

// Fails with ERROR_NOT_FOUND if there is nothing to do.
static bool expire_one(struct store *store, struct error *err)
{
    struct content_id id;
    return catalog_find_expired(store->catalog, &store->settings.retention, &id, err) &&
           (remove_file(store, REMOVE_EXPIRED, &id, err) || err->kind == ERROR_NOT_FOUND);
}

bool store_expire(struct store *store, struct error *err)
{
    struct blobs *blobs = store->blobs;
    uint64_t deadline_ns = steady_now_ns() + EXPIRY_BUDGET_NS;
    while (expire_one(store, err) ||
           (err->kind == ERROR_NOT_FOUND && blobs->sweep && blobs->sweep(blobs, err)))
        if (steady_now_ns() > deadline_ns)
            return error_set(err, ERROR_BUSY, "busy", "More traces may have expired.");
    return err->kind == ERROR_NOT_FOUND;
}
