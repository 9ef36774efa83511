// The part of the store that adds and removes files. A blob is stored before the catalog lists it,
// and deleted after the catalog has stopped listing it.
#include "server/store/store.h"

#include "parser/base/cancel.h"
#include "parser/base/clock.h"
#include "parser/index/format.h"
#include "server/store/base/disk_space.h"
#include "server/store/reconcile.h"

#define EXPIRY_BUDGET_NS (200 * NS_PER_MS)

// Only retention and webhooks heed a hold. Without them, the name stays empty.
static bool name_hold(const struct store *store, struct retention_hold *hold, struct error *err)
{
    const bool is_needed =
        retention_is_on(&store->settings.retention) || store->settings.has_webhooks;
    return hold->name[0] || !is_needed || random_hex(sizeof hold->name - 1, hold->name, err);
}

bool store_hold(struct store *store, struct retention_hold *hold, const struct content_id *id,
                struct error *err)
{
    return name_hold(store, hold, err) &&
           (!hold->name[0] || catalog_hold(store->catalog, hold->name, id, err));
}

bool store_release_hold(struct store *store, const struct retention_hold *hold, struct error *err)
{
    return catalog_release_hold(store->catalog, hold->name, hold->has_stored_files, err);
}

// Transfers to a bucket have slots of their own, so that a slow one holds up no indexing.
static bool put_blob(struct store *store, struct received_file *received,
                     struct blob_name *name_out, struct error *err)
{
    if (!slots_take_patiently(&store->sends, steady_now_ns(), err))
        return false;
    bool is_put =
        store->blobs->put(store->blobs, &received->id, &received->original, name_out, err);
    slots_release(&store->sends);
    return is_put;
}

static bool put_index(struct store *store, struct received_file *received, struct error *err)
{
    const struct content_id *id = &received->id;
    store_remove_index(store, id);
    if (!scratch_file_move(&received->index_file, store->indexes_fd, id->text, err))
        return false;
    disk_cache_add(store->cache, CACHE_INDEXES, id);
    return true;
}

// `failure` is NULL if the upload was stored.
static void reconcile_upload(struct store *store, const struct new_file *new_file,
                             const struct error *failure)
{
    // Asking a store that is down would only delay the answer. A later sweep cleans up.
    if (failure && strcmp(failure->code, STORE_UNAVAILABLE) == 0)
        return;
    struct error ignored;
    if (failure && store->blobs->abandon)
        (void)store->blobs->abandon(store->blobs, &new_file->blob, &ignored);
    store_reconcile(store, &new_file->file->id);
}

bool store_put(struct store *store, struct received_file *received,
               const struct file_changes *changes, struct retention_hold *hold,
               struct stored_file *file_out, bool *is_new_out, struct error *err)
{
    struct stored_file file = {.id = received->id,
                               .kind = received->kind,
                               .size_bytes = received->size_bytes,
                               .summary = received->summary,
                               .summary_version = INDEX_VERSION};
    if (!cancel_check(err) || !random_hex(LINK_SALT_DIGITS, file.link_salt, err) ||
        !name_hold(store, hold, err))
        return false;
    struct new_file new_file = {.file = &file, .hold = hold->name[0] ? hold->name : NULL};
    CLEANUP(id_lock_release) struct id_lock lock;
    id_lock_take(&lock, &store->locks, &file.id);
    store_restore_folders(store);
    store_mark_change(store, &file.id);
    // Bytes that are already here are stored again, which repairs a lost or damaged file.
    bool stored = put_blob(store, received, &new_file.blob, err) &&
                  (!file.kind->has_index || put_index(store, received, err));
    file.recorded_at_ms = file.uploaded_at_ms = calendar_now_ms();
    // A benchmark's output has one date for good, so that sending it again moves nothing.
    if (changes->source && changes->source->results) {
        file.recorded_at_ms = changes->source->upload->recorded_at_ms;
        file.is_dated = true;
        file.results_id = changes->source->results_id;
    }
    stored = stored && catalog_put(store->catalog, &new_file, changes, file_out, is_new_out, err);
    hold->has_stored_files |= stored;
    reconcile_upload(store, &new_file, stored ? NULL : err);
    return stored;
}

// `kind` is NULL for a file that has expired.
static bool remove_from_catalog(struct store *store, const struct file_kind *kind,
                                const struct content_id *id, struct error *err)
{
    if (kind)
        return catalog_remove(store->catalog, kind, id, err);
    bool was_trace = false;
    if (!catalog_remove_expired(store->catalog, &store->settings.retention, id, &was_trace, err))
        return false;
    store->expired_traces += was_trace;
    return true;
}

bool store_remove(struct store *store, const struct file_kind *kind, const struct content_id *id,
                  struct error *err)
{
    CLEANUP(id_lock_release) struct id_lock lock;
    id_lock_take(&lock, &store->locks, id);
    store_restore_folders(store);
    store_mark_change(store, id);
    bool removed = remove_from_catalog(store, kind, id, err);
    if (!removed && err->kind == ERROR_DISK_FULL) {
        reserved_space_release(store->data_fd);
        store_remove_index(store, id);
        store_mark_change(store, id);
        removed = remove_from_catalog(store, kind, id, err);
    }
    store_reconcile(store, id);
    reserved_space_refill(store->data_fd);
    return removed;
}

// Fails with ERROR_NOT_FOUND if there is nothing to do.
static bool expire_one(struct store *store, struct error *err)
{
    struct content_id id;
    return catalog_find_expired(store->catalog, &store->settings.retention, &id, err) &&
           (store_remove(store, NULL, &id, err) || err->kind == ERROR_NOT_FOUND);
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
