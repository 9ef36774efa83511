// The key of a cached result: a hash of everything that the result may depend on.
#pragma once
#include "parser/base/text.h"
#include "server/store/base/content_id.h"

#include <nettle/sha2.h>

struct cache_key {
    char text[2 * SHA256_DIGEST_SIZE + 1];
};

static inline void key_add_number(struct sha256_ctx *hash, uint64_t number)
{
    sha256_update(hash, sizeof number, (const uint8_t *)&number);
}

// Accepts NULL.
static inline void key_add_text(struct sha256_ctx *hash, const char *text)
{
    key_add_number(hash, text != NULL);
    if (text)
        sha256_update(hash, strlen(text) + 1, (const uint8_t *)text);
}

// Also starts `hash` anew.
static inline struct cache_key key_finish(struct sha256_ctx *hash)
{
    uint8_t digest[SHA256_DIGEST_SIZE];
    struct cache_key key;
    sha256_digest(hash, sizeof digest, digest);
    format_hex(digest, sizeof digest, key.text);
    return key;
}
