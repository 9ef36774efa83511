#include "server/http/core/rate_limiter.h"

#include "parser/base/clock.h"
#include "parser/base/numbers.h"

#define GUESS_COST_NS NS_PER_SECOND
#define BUCKET_NS (100 * GUESS_COST_NS)

bool rate_limiter_find_token(struct rate_limiter *limiter, const struct tokens *tokens,
                             struct span secret, const struct token **token_out)
{
    const struct token *token = tokens_find(tokens, secret);
    bool is_allowed = true;
    if (tokens->has_short_secret && is_short_secret(secret)) {
        pthread_mutex_lock(&limiter->mutex);
        uint64_t now_ns = steady_now_ns();
        is_allowed = limiter->full_at_ns + GUESS_COST_NS <= now_ns + BUCKET_NS;
        if (is_allowed && !token)
            limiter->full_at_ns = max_u64(limiter->full_at_ns, now_ns) + GUESS_COST_NS;
        pthread_mutex_unlock(&limiter->mutex);
    }
    if (is_allowed)
        *token_out = token;
    return is_allowed;
}
