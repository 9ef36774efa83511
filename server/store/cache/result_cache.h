// Keeps the results of slow work in memory, within a bound. A result is computed once, however many
// threads ask for it, and is read-only after that. No lock is held meanwhile, and the work is
// cancelled only when all of those threads have been.
#pragma once
#include "parser/base/cancel.h"
#include "parser/base/memory.h"
#include "parser/base/text.h"

#include <pthread.h>

struct cached_result {
    void *value; // NULL until it has been made.

    // The rest is private to the cache.
    struct result_cache *cache;
    size_t users;
    size_t position; // In the cache's list, while `is_listed`.
    bool is_listed;
    bool is_kept; // After its last user has released it.
    size_t weight;
    uint64_t last_use;
    struct cancel_token token;
    struct error failure;
    pthread_cond_t finished;
    char key[];
};

struct result_cache {
    size_t max_weight; // Results that are in use stay even beyond it.
    // A result that is heavier than `max_weight` is shared only while it is in use.
    size_t (*weigh)(const void *value);
    void (*destroy)(void *value);

    // Any thread may read these two.
    atomic_uint_least64_t reused_count; // Requests that found their result finished.
    atomic_uint_least64_t joined_count; // Requests that found another thread making it.

    pthread_mutex_t mutex;
    ARRAY(struct cached_result *) results;
    size_t weight;
    uint64_t use_count;
    uint64_t random_state;
};

#define RESULT_CACHE_INITIALIZER(max_weight, weigh, destroy)                                       \
    ((struct result_cache){max_weight, weigh, destroy, .mutex = PTHREAD_MUTEX_INITIALIZER})

// No result may be in use. Accepts a zeroed cache.
void result_cache_deinit(struct result_cache *cache);

// Returns NULL on failure. The threads that wait get the same error, unless it is ERROR_BUSY: then
// one of them tries again.
typedef void *result_maker(void *context, struct error *err);

// `key` must cover everything that the value depends on. With an empty key, the result is not
// shared. It is valid until it is released.
MUST_CHECK struct cached_result *result_cache_acquire(struct result_cache *cache, const char *key,
                                                      result_maker *make, void *context,
                                                      struct error *err);

// Of the finished results whose keys start with `prefix`, the one that was used last; or NULL.
MUST_CHECK struct cached_result *result_cache_acquire_newest(struct result_cache *cache,
                                                             struct span prefix);

// The result will be destroyed once nobody uses it. The caller must still release it.
void cached_result_discard(struct cached_result *result);

// Accepts a pointer to NULL, and leaves one.
void cached_result_release(struct cached_result **result);
