#include "server/http/core/tokens.h"

#include <ctype.h>
#include <nettle/memops.h>
#include <stdio.h>

const char *const access_names[ACCESS_COUNT] = {"none", "link", "read", "write", "open"};

void tokens_deinit(struct tokens *tokens)
{
    free(tokens->list.items);
}

static struct span trim(struct span text)
{
    while (text.length && isspace((uint8_t)text.start[0])) {
        text.start++;
        text.length--;
    }
    while (text.length && isspace((uint8_t)text.start[text.length - 1]))
        text.length--;
    return text;
}

bool is_short_secret(struct span secret)
{
    return trim(secret).length < MIN_SAFE_SECRET_BYTES;
}

static void hash_secret(struct span secret, uint8_t *digest_out)
{
    struct sha256_ctx hash;
    sha256_init(&hash);
    sha256_update(&hash, secret.length, (const uint8_t *)secret.start);
    sha256_digest(&hash, SHA256_DIGEST_SIZE, digest_out);
}

bool tokens_add(struct tokens *tokens, enum access access, struct span secret, const char *source,
                struct error *err)
{
    secret = trim(secret);
    bool fits_a_header = secret.length > 0;
    for (size_t i = 0; i < secret.length; i++)
        fits_a_header &= secret.start[i] > ' ' && secret.start[i] <= '~';
    if (!fits_a_header)
        return error_set(err, ERROR_DAMAGED, "bad_token",
                         "%s: a secret is one word of ASCII characters. Make one with 'openssl "
                         "rand -hex 32'.",
                         source);
    struct token token = {.access = access};
    hash_secret(secret, token.digest);
    tokens->has_short_secret |= is_short_secret(secret);
    return array_push(&tokens->list, err, token);
}

static bool add_line(struct tokens *tokens, struct span line, const char *source, struct error *err)
{
    if (memchr(line.start, '\r', line.length))
        return error_set(err, ERROR_DAMAGED, "bad_token",
                         "%s ends in CR alone. Save the file with LF or CRLF line ends.", source);
    if (!line.length || line.start[0] == '#')
        return true;
    struct span scope = {line.start, 0};
    while (scope.length < line.length && !isspace((uint8_t)line.start[scope.length]))
        scope.length++;
    struct span secret = {line.start + scope.length, line.length - scope.length};
    for (enum access access = ACCESS_READ; access <= ACCESS_WRITE; access++)
        if (span_equals(scope, access_names[access]))
            return tokens_add(tokens, access, secret, source, err);
    return error_set(err, ERROR_DAMAGED, "bad_token",
                     "%s: expected 'write SECRET' or 'read SECRET', in plain UTF-8 text.", source);
}

static bool add_lines(struct tokens *tokens, FILE *file, const char *path, struct error *err)
{
    CLEANUP(free_pointer) char *line = NULL;
    size_t capacity = 0;
    for (unsigned number = 1;; number++) {
        ssize_t length = getline(&line, &capacity, file);
        if (length < 0)
            return feof(file) || error_from_errno(err, "Cannot read %s", path);
        size_t skipped = text_starts_with(line, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
        char source[256];
        (void)snprintf(source, sizeof source, "%.200s, line %u", path, number);
        if (!add_line(tokens, trim((struct span){line + skipped, (size_t)length - skipped}), source,
                      err))
            return false;
    }
}

bool tokens_load(struct tokens *tokens, const char *path, struct error *err)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return error_from_errno(err, "Cannot open the file given as --tokens");
    size_t count_before = tokens->list.count;
    bool done = add_lines(tokens, file, path, err);
    (void)fclose(file);
    return done && (tokens->list.count > count_before ||
                    error_set(err, ERROR_DAMAGED, "bad_token",
                              "%s has no tokens. Add a line 'write SECRET'.", path));
}

const struct token *tokens_find(const struct tokens *tokens, struct span secret)
{
    uint8_t digest[SHA256_DIGEST_SIZE];
    hash_secret(trim(secret), digest);
    const struct token *best = NULL;
    for (size_t i = 0; i < tokens->list.count; i++) {
        const struct token *token = &tokens->list.items[i];
        if (memeql_sec(token->digest, digest, sizeof digest) &&
            (!best || token->access > best->access))
            best = token;
    }
    return best;
}
