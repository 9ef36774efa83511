// Limits the rate of wrong short tokens, so that they cannot be guessed. It is a token bucket.
//
// All clients share one bucket, because behind a proxy they cannot be told apart. While the bucket
// is empty, even the right token must be refused. That is why only short tokens are limited: nobody
// can lock out a long token, a session or a signed link.
#pragma once
#include "server/http/core/tokens.h"

#include <pthread.h>

struct rate_limiter {
    pthread_mutex_t mutex;
    uint64_t full_at_ns; // When the bucket will be full again.
};

#define RATE_LIMITER_INITIALIZER ((struct rate_limiter){.mutex = PTHREAD_MUTEX_INITIALIZER})

// False if the secret may not be tried now. Otherwise `*token_out` is as from tokens_find().
MUST_CHECK bool rate_limiter_find_token(struct rate_limiter *limiter, const struct tokens *tokens,
                                        struct span secret, const struct token **token_out);
