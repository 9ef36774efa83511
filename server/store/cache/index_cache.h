// Keeps recently used index files mapped. A file that was replaced or changed is mapped anew.
#pragma once
#include "parser/base/memory.h"
#include "parser/index/index.h"
#include "server/store/base/content_id.h"
#include "server/store/cache/memo.h"

#include <pthread.h>
#include <sys/queue.h>
#include <sys/stat.h>

struct cached_index {
    struct index *index;
    struct memo renamings; // What mappings say about it: a `struct renaming` by their ids.

    // The rest is the cache's own.
    struct content_id id;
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
// it is released, whatever becomes of the file's name.
MUST_CHECK struct cached_index *index_cache_acquire(struct index_cache *cache,
                                                    const struct content_id *id, struct error *err);
void index_cache_release(struct index_cache *cache, struct cached_index *cached);

// Whether `cached` still maps the file that now has its name, unchanged.
bool index_cache_is_current(const struct index_cache *cache, const struct cached_index *cached);

// Deletes the file, and lets go of its mapping so that the disk space comes free.
void index_cache_remove(struct index_cache *cache, const struct content_id *id);
