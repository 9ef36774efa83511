#include "server/store/cache/memo.h"

#include "parser/base/memory.h"

#include <string.h>

// Drops the items that are not in use, after the first `kept`.
static void trim(struct memo *memo, size_t kept)
{
    struct memo_item **link = &memo->newest;
    for (size_t place = 0; *link; place++) {
        struct memo_item *item = *link;
        if (place < kept || item->users) {
            link = &item->next;
            continue;
        }
        *link = item->next;
        memo->destroy(item->value);
        free(item);
    }
}

void memo_deinit(struct memo *memo)
{
    trim(memo, 0);
}

// Takes it out of the list. NULL if it is not there.
static struct memo_item *unlist(struct memo *memo, const char *key)
{
    struct memo_item **link = &memo->newest;
    while (*link && strcmp((*link)->key, key) != 0)
        link = &(*link)->next;
    struct memo_item *item = *link;
    if (item)
        *link = item->next;
    return item;
}

static struct memo_item *make_item(const char *key, memo_maker *make, void *context,
                                   struct error *err)
{
    size_t key_bytes = strlen(key) + 1;
    struct memo_item *item = allocate(1, sizeof *item + key_bytes, err);
    if (!item)
        return NULL;
    memcpy(item->key, key, key_bytes);
    item->value = make(context, err);
    if (item->value)
        return item;
    free(item);
    return NULL;
}

struct memo_item *memo_acquire(struct memo *memo, const char *key, memo_maker *make, void *context,
                               struct error *err)
{
    pthread_mutex_lock(&memo->mutex);
    struct memo_item *item = unlist(memo, key);
    item = item ? item : make_item(key, make, context, err);
    if (item) {
        trim(memo, memo->capacity - 1);
        item->users++;
        item->next = memo->newest;
        memo->newest = item;
    }
    pthread_mutex_unlock(&memo->mutex);
    return item;
}

// Without the mutex, which another thread may hold for long.
void memo_release(struct memo_item **item)
{
    if (*item)
        (*item)->users--;
}
