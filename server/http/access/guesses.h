// Slows down the guessing of short tokens.
//
// All clients share one allowance, since behind a proxy they cannot be told apart. While it is
// spent, even a right guess must be refused. So it concerns only short secrets: no one can lock out
// a long token, a session or a signed link.
#pragma once
#include "server/http/access/tokens.h"

#include <pthread.h>

struct guesses {
    pthread_mutex_t mutex;
    uint64_t paid_off_at_ns; // When the allowance will be whole again.
};

#define GUESSES_INITIALIZER ((struct guesses){.mutex = PTHREAD_MUTEX_INITIALIZER})

// False if the secret may not be tried now. Otherwise `*token_out` is as from tokens_find().
MUST_CHECK bool guesses_try(struct guesses *guesses, const struct tokens *tokens,
                            struct span secret, const struct token **token_out);
