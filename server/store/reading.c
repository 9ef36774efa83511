// The part of the store that lends out an index, after rebuilding it if need be.
#include "server/store/store.h"

#include "parser/base/clock.h"
#include "parser/index/ingest.h"
#include "parser/query/frames.h"
#include "server/store/settling.h"

static bool write_index(struct store *store, const struct content_id *id, struct error *err)
{
    CLEANUP(close_descriptor) int original_fd = store->blobs->open_verified(store->blobs, id, err);
    if (original_fd < 0)
        return false;
    struct input input = input_from_descriptor(&original_fd);
    struct ingest_options options = {.limits = store->settings.trace_limits};
    CLEANUP(scratch_file_deinit) struct scratch_file file = {0};
    return scratch_file_init(&file, store->scratch_fd, err) &&
           ingest(&input, &options, file.fd, err) &&
           scratch_file_move(&file, store->indexes_fd, id->text, err);
}

// `failed` is the index that a query found damaged, or NULL if none could be opened.
static struct cached_index *rebuild(struct store *store, const struct content_id *id,
                                    const struct cached_index *failed, struct error *err)
{
    uint64_t asked_at_ns = steady_now_ns();
    CLEANUP(id_lock_release) struct id_lock lock;
    id_lock_take(&lock, &store->locks, id);

    // Another thread may have rebuilt or deleted it while this one waited.
    if (!failed || !index_cache_is_current(&store->indexes, failed)) {
        struct cached_index *cached = index_cache_acquire(&store->indexes, id, err);
        if (cached || err->kind != ERROR_BAD_INDEX)
            return cached;
    }
    CLEANUP(entry_deinit) struct entry entry = {0};
    if (!catalog_get(store->catalog, id, &entry, err) ||
        !slots_take_since(&store->ingests, asked_at_ns, err))
        return NULL;
    remove_index(store, id);
    bool written = write_index(store, id, err);
    slots_release(&store->ingests);
    if (!written)
        return NULL;
    store->rebuilt_indexes++;
    // Mapped first, since the cache may delete the file as soon as it knows of it.
    struct cached_index *cached = index_cache_acquire(&store->indexes, id, err);
    disk_cache_add(store->cache, SHELF_INDEXES, id);
    return cached;
}

struct mapping_job {
    struct store *store;
    const struct index *index;
    const struct content_id *mapping;
};

static void *read_mapping(void *context, struct error *err)
{
    const struct mapping_job *job = context;
    CLEANUP(close_descriptor) int fd = store_open_original(job->store, job->mapping, err);
    if (fd < 0)
        return NULL;
    return rename_methods(job->index, input_from_descriptor(&fd),
                          job->store->settings.trace_limits.max_unpacked_bytes, err);
}

static bool read_renamed(struct store *store, struct cached_index *cached,
                         const struct content_id *mapping, index_reader *read, void *context,
                         struct error *err)
{
    if (!mapping->text[0])
        return read(cached->index, NULL, context, err);
    struct mapping_job job = {store, cached->index, mapping};
    CLEANUP(memo_release)
    struct memo_item *renaming =
        memo_acquire(&cached->renamings, mapping->text, read_mapping, &job, err);
    return renaming && read(cached->index, renaming->value, context, err);
}

bool store_read_index(struct store *store, const struct entry *entry, index_reader *read,
                      void *context, struct error *err)
{
    const struct content_id *id = &entry->id;
    disk_cache_touch(store->cache, SHELF_INDEXES, id);
    struct cached_index *first = index_cache_acquire(&store->indexes, id, err);
    bool done = first && read_renamed(store, first, &entry->mapping, read, context, err);
    if (!done && err->kind == ERROR_BAD_INDEX) {
        struct cached_index *second = rebuild(store, id, first, err);
        done = second && read_renamed(store, second, &entry->mapping, read, context, err);
        index_cache_release(&store->indexes, second);
    }
    index_cache_release(&store->indexes, first);
    return done;
}
