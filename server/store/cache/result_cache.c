#include "server/store/cache/result_cache.h"

#include "parser/base/random.h"
#include "server/store/base/threads.h"

#include <string.h>

// The cache's mutex is held in all of the static functions, unless they say otherwise.

static void destroy_result(struct cached_result *result)
{
    if (result->value)
        result->cache->destroy(result->value);
    pthread_cond_destroy(&result->finished);
    free(result);
}

void result_cache_deinit(struct result_cache *cache)
{
    for (size_t i = 0; i < cache->results.count; i++)
        destroy_result(cache->results.items[i]);
    free(cache->results.items);
}

static void remove_from_list(struct result_cache *cache, struct cached_result *result)
{
    if (!result->is_listed)
        return;
    struct cached_result *last = cache->results.items[--cache->results.count];
    cache->results.items[result->position] = last;
    last->position = result->position;
    cache->weight -= result->weight;
    result->is_listed = false;
}

// NULL if all are in use.
static struct cached_result *pick_unused(struct result_cache *cache)
{
    size_t count = cache->results.count;
    size_t first = random_below(&cache->random_state, count);
    for (size_t i = 0; i < count; i++) {
        struct cached_result *result = cache->results.items[(first + i) % count];
        if (!result->users)
            return result;
    }
    return NULL;
}

// Drops the older of two results picked at random. Always dropping the oldest would have a cliff:
// a request that goes through one more result than fits would never find any of them again.
static void evict(struct result_cache *cache)
{
    while (cache->weight > cache->max_weight) {
        struct cached_result *first = pick_unused(cache);
        struct cached_result *second = pick_unused(cache);
        if (!first || !second)
            return;
        struct cached_result *older = first->last_use < second->last_use ? first : second;
        remove_from_list(cache, older);
        destroy_result(older);
    }
}

// True if the caller must now destroy the result.
static bool drop_user(struct cached_result *result)
{
    if (--result->users || result->is_kept)
        return false;
    remove_from_list(result->cache, result);
    return true;
}

static struct cached_result *find(const struct result_cache *cache, const char *key)
{
    for (size_t i = 0; *key && i < cache->results.count; i++)
        if (strcmp(cache->results.items[i]->key, key) == 0)
            return cache->results.items[i];
    return NULL;
}

static struct cached_result *add(struct result_cache *cache, const char *key, struct error *err)
{
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers.
    if (!array_reserve(&cache->results, 1, err))
        return NULL;
    size_t key_bytes = strlen(key) + 1;
    struct cached_result *result = allocate(1, sizeof *result + key_bytes, err);
    if (!result)
        return NULL;
    memcpy(result->key, key, key_bytes);
    pthread_cond_init(&result->finished, NULL);
    result->cache = cache;
    result->token.parent = cancel_token_current();
    result->is_listed = true;
    result->position = cache->results.count++;
    cache->results.items[result->position] = result;
    return result;
}

// Runs without the mutex.
static void *make_value(struct cached_result *result, result_maker *make, void *context,
                        struct error *err)
{
    struct cancel_token *own = cancel_token_swap(&result->token);
    void *value = make(context, err);
    // Work that was cancelled may have left something out.
    if (result->token.is_cancelled && !cancel_check(err) && value) {
        result->cache->destroy(value);
        value = NULL;
    }
    cancel_token_swap(own);
    return value;
}

static bool compute(struct cached_result *result, result_maker *make, void *context,
                    struct error *err)
{
    struct result_cache *cache = result->cache;
    pthread_mutex_unlock(&cache->mutex);
    void *value = make_value(result, make, context, err);
    pthread_mutex_lock(&cache->mutex);
    pthread_cond_broadcast(&result->finished);
    result->value = value;
    if (!value) {
        result->failure = *err;
        remove_from_list(cache, result);
        return false;
    }
    size_t weight = cache->weigh(value);
    result->is_kept = result->key[0] && weight <= cache->max_weight;
    result->weight = result->is_kept ? weight : 0;
    cache->weight += result->weight;
    evict(cache);
    return true;
}

static bool wait_for(struct cached_result *result, struct error *err)
{
    struct result_cache *cache = result->cache;
    atomic_fetch_add(result->value ? &cache->reused_count : &cache->joined_count, 1);
    result->token.other_waiters++;
    while (!result->value && result->is_listed &&
           wait_unless_cancelled(&result->finished, &cache->mutex, err)) {
    }
    result->token.other_waiters--;
    if (!result->is_listed)
        *err = result->failure;
    return result->value != NULL;
}

struct cached_result *result_cache_acquire(struct result_cache *cache, const char *key,
                                           result_maker *make, void *context, struct error *err)
{
    for (;;) {
        pthread_mutex_lock(&cache->mutex);
        struct cached_result *found = find(cache, key);
        struct cached_result *result = found ? found : add(cache, key, err);
        bool is_ready = false;
        if (result) {
            result->users++;
            result->last_use = cache->use_count++;
            is_ready = found ? wait_for(result, err) : compute(result, make, context, err);
        }
        pthread_mutex_unlock(&cache->mutex);
        if (is_ready)
            return result;
        cached_result_release(&result);
        if (!found || err->kind != ERROR_BUSY || !cancel_check(err))
            return NULL;
    }
}

struct cached_result *result_cache_acquire_newest(struct result_cache *cache, struct span prefix)
{
    struct cached_result *newest = NULL;
    pthread_mutex_lock(&cache->mutex);
    for (size_t i = 0; i < cache->results.count; i++) {
        struct cached_result *result = cache->results.items[i];
        if (result->value && strncmp(result->key, prefix.start, prefix.length) == 0 &&
            (!newest || result->last_use > newest->last_use))
            newest = result;
    }
    if (newest)
        newest->users++;
    pthread_mutex_unlock(&cache->mutex);
    return newest;
}

void cached_result_discard(struct cached_result *result)
{
    pthread_mutex_lock(&result->cache->mutex);
    result->is_kept = false;
    pthread_mutex_unlock(&result->cache->mutex);
}

void cached_result_release(struct cached_result **result)
{
    if (!*result)
        return;
    struct result_cache *cache = (*result)->cache;
    pthread_mutex_lock(&cache->mutex);
    bool is_unwanted = drop_user(*result);
    evict(cache);
    pthread_mutex_unlock(&cache->mutex);
    if (is_unwanted) // It may be large, so this is done without the mutex.
        destroy_result(*result);
    *result = NULL;
}
