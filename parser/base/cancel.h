// Stops work whose result nobody waits for any more.
//
// A thread works under one token at a time, or under none. The token is kept with the thread, so
// that no function needs a parameter for it. Reading an input, flushing a writer and allocating a
// large array all fail once it is cancelled. A long loop that does none of these calls
// cancel_check() itself, and a long sort uses sort.h.
#pragma once
#include "parser/base/error.h"

#include <stdatomic.h>
#include <stddef.h>

// All zeros is a token that has not been cancelled.
struct cancel_token {
    atomic_bool is_cancelled; // Any thread may set it.
    // Borrowed, and may be NULL. Cancelling it cancels this token too, once `other_waiters` is 0.
    struct cancel_token *parent;
    atomic_uint other_waiters;
};

// Makes `token`, which may be NULL, the calling thread's. Returns the one that it had before.
struct cancel_token *cancel_token_swap(struct cancel_token *token);

// The calling thread's token, or NULL.
struct cancel_token *cancel_token_current(void);

// Fails with ERROR_BUSY if the calling thread's token has been cancelled. It costs a few loads.
MUST_CHECK bool cancel_check(struct error *err);

// For each turn of a loop whose steps are too small to check them all. `step` counts the turns.
MUST_CHECK static inline bool cancel_check_step(size_t step, struct error *err)
{
    return step % 4096 != 4095 || cancel_check(err);
}

// The same for the condition of a loop that can be left early without harm, other than a wrong
// result. A token stays cancelled, so one cancel_check() before that result is used is enough.
static inline bool cancel_allows_step(size_t step)
{
    struct error ignored;
    return cancel_check_step(step, &ignored);
}

// Whether `err` comes from cancel_check().
bool error_is_cancellation(const struct error *err);
