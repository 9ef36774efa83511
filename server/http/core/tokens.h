// The secrets that grant reading or writing. Only their hashes are kept.
#pragma once
#include "parser/base/memory.h"
#include "parser/base/text.h"

#include <nettle/sha2.h>

// What a request may do. Each includes those before it.
enum access {
    ACCESS_NONE,
    ACCESS_LINK, // The view that a signed link names.
    ACCESS_READ,
    ACCESS_WRITE,
    ACCESS_OPEN, // The server has no tokens.
    ACCESS_COUNT,
};

extern const char *const access_names[ACCESS_COUNT];

struct token {
    uint8_t digest[SHA256_DIGEST_SIZE];
    enum access access;
};

enum { MIN_SAFE_SECRET_BYTES = 32 };

// Whether it is short enough to be guessed.
bool is_short_secret(struct span secret);

// All zeros is an empty set.
struct tokens {
    ARRAY(struct token) list;
    bool has_short_secret;
};

void tokens_deinit(struct tokens *tokens);

// Errors name `source`, and never quote the secret.
MUST_CHECK bool tokens_add(struct tokens *tokens, enum access access, struct span secret,
                           const char *source, struct error *err);

// Adds the lines "write SECRET" and "read SECRET" of a file, which must have at least one.
MUST_CHECK bool tokens_load(struct tokens *tokens, const char *path, struct error *err);

// The strongest token with this secret, or NULL. The comparison takes constant time.
const struct token *tokens_find(const struct tokens *tokens, struct span secret);
