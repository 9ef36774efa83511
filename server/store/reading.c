// The part of the store that opens stored files and indexes, and rebuilds an index when needed.
#include "server/store/store.h"

#include "parser/base/clock.h"
#include "parser/index/ingest.h"
#include "parser/index/system.h"
#include "parser/query/frames.h"
#include "server/store/base/threads.h"
#include "server/store/reconcile.h"

#include <inttypes.h>
#include <stdio.h>

// Fails with the kind's own error if the file has been deleted.
static bool check_listed(struct store *store, const struct file_kind *kind,
                         const struct content_id *id, struct error *err)
{
    CLEANUP(stored_file_deinit) struct stored_file file = {0};
    return catalog_get(store->catalog, kind, id, &file, err);
}

int store_open_original(struct store *store, const struct file_kind *kind,
                        const struct content_id *id, struct error *err)
{
    store_restore_folders(store);
    int fd = store->blobs->open(store->blobs, id, err);
    if (fd >= 0 || err->kind != ERROR_NOT_FOUND)
        return fd;
    // It may have been deleted since the caller looked it up, and even uploaded again.
    CLEANUP(id_lock_release) struct id_lock lock;
    id_lock_take(&lock, &store->locks, id);
    return check_listed(store, kind, id, err) ? store->blobs->open(store->blobs, id, err) : -1;
}

bool store_prefetch(struct store *store, const struct stored_file *file, struct error *err)
{
    if (!store->cache)
        return true;
    CLEANUP(close_descriptor) int fd = store_open_original(store, file->kind, &file->id, err);
    if (fd < 0 || !file->mapping.text[0])
        return fd >= 0;
    // Whoever needs the mapping reports a failure.
    struct error ignored;
    int mapping_fd = store_open_mapping(store, &file->mapping, &ignored);
    close_descriptor(&mapping_fd);
    return true;
}

int store_open_mapping(struct store *store, const struct content_id *id, struct error *err)
{
    int fd = store_open_original(store, &mapping_kind, id, err);
    if (fd < 0 && text_starts_with(err->code, "original_")) {
        struct error cause = *err;
        error_format(err, cause.kind, cause.code, "The mapping cannot be used. %s", cause.message);
    }
    return fd;
}

bool store_read_whole_mapping(struct store *store, const struct content_id *id,
                              struct excerpt *excerpt_out, struct error *err)
{
    CLEANUP(close_descriptor) int fd = store_open_mapping(store, id, err);
    store->read_mappings += fd >= 0;
    return fd >= 0 && excerpt_init_whole(excerpt_out, input_from_descriptor(&fd),
                                         store->settings.trace_limits.max_unpacked_bytes, err);
}

// One of a trace's indexes. A system trace has one for each app that has been asked for.
struct wanted_index {
    const struct stored_file *trace;
    struct content_id name;
    char *app; // NULL for the trace's own choice.
};

struct rebuilding {
    struct store *store;
    const struct content_id *id;
    const struct wanted_index *wanted;
    uint64_t asked_at_ns;
};

static bool index_original(const struct rebuilding *job, int original_fd, struct error *err)
{
    struct store *store = job->store;
    struct input input = input_from_descriptor(&original_fd);
    struct ingest_options options = {
        .limits = store->settings.trace_limits, .app = job->wanted->app, .is_stored = true};
    CLEANUP(scratch_file_deinit) struct scratch_file file = {0};
    store_remove_index(store, &job->wanted->name);
    if (!scratch_file_init(&file, store->scratch_fd, err) ||
        !ingest(&input, &options, file.fd, err))
        return false;
    store_restore_folders(store);
    return scratch_file_move(&file, store->indexes_fd, job->wanted->name.text, err);
}

// The ingest slot is taken only once the original is here, which on a replica takes a download.
static bool fetch_and_index(const struct rebuilding *job, struct error *err)
{
    struct store *store = job->store;
    uint64_t started_ns = steady_now_ns();
    CLEANUP(close_descriptor) int fd = store->blobs->open_once(store->blobs, job->id, err);
    if (fd < 0) {
        if (err->kind == ERROR_NOT_FOUND) // Another replica may just have deleted it.
            (void)check_listed(store, &trace_kind, job->id, err);
        return false;
    }
    uint64_t fetching_ns = steady_now_ns() - started_ns;
    if (!slots_take_since(&store->ingests, job->asked_at_ns + fetching_ns, err))
        return false;
    bool is_written = index_original(job, fd, err);
    slots_release(&store->ingests);
    return is_written;
}

// Its own slot bounds the disk space of the downloaded originals.
static bool write_index(void *context, struct error *err)
{
    const struct rebuilding *job = context;
    struct store *store = job->store;
    store_restore_folders(store);
    if (!slots_take_since(&store->rebuilds, job->asked_at_ns, err))
        return false;
    bool is_written = fetch_and_index(job, err);
    slots_release(&store->rebuilds);
    return is_written;
}

// `failed` is the index that a query found damaged, or NULL if none could be opened.
static struct cached_index *rebuild(struct store *store, const struct wanted_index *wanted,
                                    const struct cached_index *failed, struct error *err)
{
    const struct content_id *id = &wanted->trace->id;
    struct rebuilding job = {store, id, wanted, steady_now_ns()};
    CLEANUP(id_lock_release) struct id_lock lock;
    id_lock_take(&lock, &store->locks, id);

    // Another thread may have rebuilt or deleted it while this one waited.
    if (!failed || !index_cache_is_current(&store->indexes, failed)) {
        struct cached_index *cached = index_cache_acquire(&store->indexes, &wanted->name, err);
        if (cached || err->kind != ERROR_BAD_INDEX)
            return cached;
    }
    if (!check_listed(store, &trace_kind, id, err) || !run_at_low_priority(write_index, &job, err))
        return NULL;
    store->rebuilt_indexes++;
    // It is opened first, because the disk cache may evict the file as soon as it is added.
    struct cached_index *cached = index_cache_acquire(&store->indexes, &wanted->name, err);
    disk_cache_add(store->cache, CACHE_INDEXES, &wanted->name);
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
    struct store *store = job->store;
    CLEANUP(close_descriptor) int fd = store_open_mapping(store, job->mapping, err);
    if (fd < 0 || !slots_take(&store->mapping_reads, err))
        return NULL;
    struct renaming *renaming =
        index_rename_methods(job->index, input_from_descriptor(&fd),
                             store->settings.trace_limits.max_unpacked_bytes, err);
    slots_release(&store->mapping_reads);
    store->read_mappings++;
    return renaming;
}

static bool read_renamed(struct store *store, struct cached_index *cached,
                         const struct content_id *mapping, index_reader *read, void *context,
                         struct error *err)
{
    if (!mapping->text[0])
        return read(cached, NULL, context, err);
    char key[3 * sizeof(struct content_id)];
    (void)snprintf(key, sizeof key, "%s %s %" PRIx64, cached->id.text, mapping->text,
                   cached->file_version);
    struct mapping_job job = {store, cached->index, mapping};
    CLEANUP(cached_result_release)
    struct cached_result *renaming =
        result_cache_acquire(&store->renamings, key, read_mapping, &job, err);
    return renaming && read(cached, renaming->value, context, err);
}

// Calls `read` with one index, and with the names of `mapping` unless its id is empty.
static bool read_index(struct store *store, const struct wanted_index *wanted,
                       const struct content_id *mapping, index_reader *read, void *context,
                       struct error *err)
{
    disk_cache_touch(store->cache, CACHE_INDEXES, &wanted->name);
    struct cached_index *first = index_cache_acquire(&store->indexes, &wanted->name, err);
    bool done = first && read_renamed(store, first, mapping, read, context, err);
    if (!done && err->kind == ERROR_BAD_INDEX) {
        struct cached_index *second = rebuild(store, wanted, first, err);
        done = second && read_renamed(store, second, mapping, read, context, err);
        index_cache_release(&store->indexes, second);
    }
    index_cache_release(&store->indexes, first);
    return done;
}

// The trace's own index lists the other apps, and so says which index a choice of app needs.
static bool choose_index(const struct cached_index *own, const struct renaming *renaming,
                         void *context, struct error *err)
{
    (void)renaming;
    struct wanted_index *wanted = context;
    struct other_app app;
    if (!index_find_app(own->index, wanted->trace->app, &app, err))
        return false;
    if (!app.number)
        return true;
    wanted->name = store_index_name(&wanted->trace->id, app.number);
    wanted->app = strdup(app.name);
    return wanted->app || error_no_memory(err);
}

bool store_read_index(struct store *store, const struct stored_file *trace, index_reader *read,
                      void *context, struct error *err)
{
    const struct wanted_index own = {trace, trace->id, NULL};
    struct wanted_index chosen = own;
    bool done = (!trace->app ||
                 read_index(store, &own, &(struct content_id){""}, choose_index, &chosen, err)) &&
                read_index(store, &chosen, &trace->mapping, read, context, err);
    free(chosen.app);
    return done;
}
