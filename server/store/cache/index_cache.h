// Keeps recently used index files mapped. A file that was replaced or changed is mapped again.
#pragma once
#include "parser/base/memory.h"
#include "parser/index/index.h"
#include "server/store/base/content_id.h"

#include <pthread.h>
#include <sys/queue.h>
#include <sys/stat.h>

struct cached_index {
    struct index *index;
    struct content_id id;
    uint64_t file_version; // Differs once the file has been changed or built again.

    // The rest is private to the cache.
    struct stat file;
    unsigned references; // One for each user, and one while it is in the list.
    TAILQ_ENTRY(cached_index) link;
};

struct index_cache {
    int folder_fd; // Borrowed.
    pthread_mutex_t mutex;
    TAILQ_HEAD(cached_indexes, cached_index) recent; // Most recently used first.
    unsigned count;
};

// The cache must not be moved afterwards. A zeroed one may be deinitialised too.
void index_cache_init(struct index_cache *cache, int folder_fd);
void index_cache_deinit(struct index_cache *cache);

// Fails with ERROR_BAD_INDEX if the file is missing, stale or damaged. The index stays usable until
// it is released, even if the file is deleted or replaced.
MUST_CHECK struct cached_index *index_cache_acquire(struct index_cache *cache,
                                                    const struct content_id *id, struct error *err);
void index_cache_release(struct index_cache *cache, struct cached_index *cached);

// Whether `cached` still maps the file that now has its name, unchanged.
bool index_cache_is_current(const struct index_cache *cache, const struct cached_index *cached);

// Deletes the file, and unmaps it so that its disk space is freed.
void index_cache_remove(struct index_cache *cache, const struct content_id *id);
