#include "server/store/cache/index_cache.h"

#include "parser/base/memory.h"
#include "server/store/base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <xxhash.h>

// A mapped file costs only address space and page tables, since the kernel can reclaim its pages.
// Mapping one again is quick, because nothing else is cached with it.
enum { MAX_CACHED_INDEXES = 256 };

void index_cache_init(struct index_cache *cache, int folder_fd)
{
    *cache = (struct index_cache){.folder_fd = folder_fd, .mutex = PTHREAD_MUTEX_INITIALIZER};
    TAILQ_INIT(&cache->recent);
}

// The mutex is held. The caller gets the list's reference.
static struct cached_index *remove_from_list(struct index_cache *cache, struct cached_index *cached)
{
    if (cached) {
        TAILQ_REMOVE(&cache->recent, cached, link);
        cache->count--;
    }
    return cached;
}

void index_cache_deinit(struct index_cache *cache)
{
    struct cached_index *next = TAILQ_FIRST(&cache->recent);
    for (struct cached_index *cached = next; cached; cached = next) {
        next = TAILQ_NEXT(cached, link);
        index_cache_release(cache, cached);
    }
}

void index_cache_release(struct index_cache *cache, struct cached_index *cached)
{
    if (!cached)
        return;
    pthread_mutex_lock(&cache->mutex);
    bool unused = --cached->references == 0;
    pthread_mutex_unlock(&cache->mutex);
    if (unused) {
        index_close(cached->index);
        free(cached);
    }
}

// The mutex is held.
static struct cached_index *find(struct index_cache *cache, const struct content_id *id)
{
    struct cached_index *cached = TAILQ_FIRST(&cache->recent);
    while (cached && !content_id_equals(&cached->id, id))
        cached = TAILQ_NEXT(cached, link);
    return cached;
}

bool index_cache_is_current(const struct index_cache *cache, const struct cached_index *cached)
{
    struct stat now;
    return fstatat(cache->folder_fd, cached->id.text, &now, 0) == 0 &&
           file_is_unchanged(&cached->file, &now);
}

static struct cached_index *reuse(struct index_cache *cache, const struct content_id *id)
{
    pthread_mutex_lock(&cache->mutex);
    struct cached_index *cached = find(cache, id);
    if (cached) {
        cached->references++;
        TAILQ_REMOVE(&cache->recent, cached, link);
        TAILQ_INSERT_HEAD(&cache->recent, cached, link);
    }
    pthread_mutex_unlock(&cache->mutex);
    if (!cached || index_cache_is_current(cache, cached))
        return cached;
    index_cache_release(cache, cached);
    return NULL;
}

static uint64_t version_of(const struct stat *file)
{
    const uint64_t parts[] = {file->st_ino, (uint64_t)file->st_size, (uint64_t)file->st_ctim.tv_sec,
                              (uint64_t)file->st_ctim.tv_nsec};
    return XXH3_64bits(parts, sizeof parts);
}

static struct cached_index *map_file(int folder_fd, const struct content_id *id, struct error *err)
{
    struct stat file;
    CLEANUP(close_descriptor) int fd = openat(folder_fd, id->text, O_RDONLY | O_CLOEXEC);
    if (fd < 0 && errno == ENOENT) {
        error_set(err, ERROR_BAD_INDEX, "bad_index", "The index is missing.");
        return NULL;
    }
    if (fd < 0 || fstat(fd, &file) != 0) {
        error_from_errno(err, "Cannot open the index of trace %s", id->text);
        return NULL;
    }
    struct index *index = index_open(fd, err);
    struct cached_index *cached = index ? allocate(1, sizeof *cached, err) : NULL;
    if (cached)
        *cached = (struct cached_index){.index = index,
                                        .id = *id,
                                        .file_version = version_of(&file),
                                        .file = file,
                                        .references = 1};
    else
        index_close(index);
    return cached;
}

static void remember(struct index_cache *cache, struct cached_index *cached)
{
    pthread_mutex_lock(&cache->mutex);
    struct cached_index *displaced = find(cache, &cached->id);
    if (!displaced && cache->count == MAX_CACHED_INDEXES)
        displaced = TAILQ_LAST(&cache->recent, cached_indexes);
    remove_from_list(cache, displaced);
    // A file deleted since it was mapped must not be kept: that would hold its disk space.
    if (index_cache_is_current(cache, cached)) {
        cached->references++;
        cache->count++;
        TAILQ_INSERT_HEAD(&cache->recent, cached, link);
    }
    pthread_mutex_unlock(&cache->mutex);
    index_cache_release(cache, displaced);
}

struct cached_index *index_cache_acquire(struct index_cache *cache, const struct content_id *id,
                                         struct error *err)
{
    struct cached_index *cached = reuse(cache, id);
    if (cached)
        return cached;
    cached = map_file(cache->folder_fd, id, err);
    if (cached)
        remember(cache, cached);
    return cached;
}

void index_cache_remove(struct index_cache *cache, const struct content_id *id)
{
    (void)unlinkat(cache->folder_fd, id->text, 0);
    pthread_mutex_lock(&cache->mutex);
    struct cached_index *cached = remove_from_list(cache, find(cache, id));
    pthread_mutex_unlock(&cache->mutex);
    index_cache_release(cache, cached);
}
