// Keeps the last few results of slow work in memory. A result is made once however many threads ask
// for it, and is then only read.
#pragma once
#include "parser/base/error.h"

#include <pthread.h>
#include <stdatomic.h>

struct memo_item {
    void *value;

    // The rest is the memo's own.
    atomic_uint users;
    struct memo_item *next;
    char key[];
};

struct memo {
    size_t capacity; // At least 1. Beyond it, only what is in use stays.
    void (*destroy)(void *value);
    pthread_mutex_t mutex; // Also held while a value is made.
    struct memo_item *newest;
};

#define MEMO_INITIALIZER(capacity, destroy)                                                        \
    ((struct memo){capacity, destroy, PTHREAD_MUTEX_INITIALIZER, NULL})

// Nothing may be in use.
void memo_deinit(struct memo *memo);

// Returns NULL on failure, which is not remembered.
typedef void *memo_maker(void *context, struct error *err);

// `key` names all that the value depends on. The result stays until it is released.
MUST_CHECK struct memo_item *memo_acquire(struct memo *memo, const char *key, memo_maker *make,
                                          void *context, struct error *err);

// Accepts a pointer to NULL.
void memo_release(struct memo_item **item);
