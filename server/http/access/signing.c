#include "server/http/access/signing.h"

#include "parser/base/clock.h"
#include "parser/base/numbers.h"
#include "server/store/base/files.h"

#include <inttypes.h>
#include <nettle/hmac.h>
#include <nettle/memops.h>
#include <stdio.h>

// Links live on in dashboards and tickets, so these names and the bytes signed never change.
#define LINK_KEY "link_key"
#define SESSION_KEY "session_key"

enum { MAC_BYTES = 24 };

static bool put_new_key(struct catalog *catalog, const char *name, bool replace, struct error *err)
{
    struct secret key;
    return random_hex(SECRET_DIGITS, key.text, err) &&
           catalog_put_secret(catalog, name, &key, replace, err);
}

bool signing_prepare(struct catalog *catalog, struct error *err)
{
    return put_new_key(catalog, LINK_KEY, false, err) &&
           put_new_key(catalog, SESSION_KEY, false, err);
}

bool signing_copy_keys(struct catalog *from, struct catalog *to, bool replace, bool *are_same_out,
                       struct error *err)
{
    static const char *const names[] = {LINK_KEY, SESSION_KEY};
    *are_same_out = true;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct secret key;
        struct secret copy;
        if (!catalog_get_secret(from, names[i], &key, err) ||
            !catalog_put_secret(to, names[i], &key, replace, err) ||
            !catalog_get_secret(to, names[i], &copy, err))
            return false;
        *are_same_out &= strcmp(key.text, copy.text) == 0;
    }
    return true;
}

bool signing_rotate_link_key(struct catalog *catalog, struct error *err)
{
    return put_new_key(catalog, LINK_KEY, true, err);
}

bool read_link_key(struct catalog *catalog, struct secret *key_out, struct error *err)
{
    return catalog_get_secret(catalog, LINK_KEY, key_out, err);
}

bool read_session_key(struct catalog *catalog, struct secret *key_out, struct error *err)
{
    return catalog_get_secret(catalog, SESSION_KEY, key_out, err);
}

// Each part follows its length, so no two lists of parts give the same bytes.
static void add_part(struct hmac_sha256_ctx *mac, struct span part)
{
    uint8_t length[sizeof(uint64_t)];
    store_u64(length, part.length);
    hmac_sha256_update(mac, sizeof length, length);
    hmac_sha256_update(mac, part.length, (const uint8_t *)part.start);
}

static struct signature sign(const struct secret *key, struct span subject, const char **labels,
                             size_t label_count, uint64_t expires_at_s)
{
    struct signature signature;
    size_t length =
        (size_t)snprintf(signature.text, sizeof signature.text, "%" PRIu64 ".", expires_at_s);
    struct hmac_sha256_ctx mac;
    hmac_sha256_set_key(&mac, SECRET_DIGITS, (const uint8_t *)key->text);
    add_part(&mac, span_of(signature.text));
    add_part(&mac, subject);
    for (size_t i = 0; i < label_count; i++)
        add_part(&mac, span_of(labels[i]));
    uint8_t digest[MAC_BYTES];
    hmac_sha256_digest(&mac, sizeof digest, digest);
    format_hex(digest, sizeof digest, signature.text + length);
    return signature;
}

static int compare_labels(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

struct signature sign_link(const struct secret *key, struct link_target target,
                           uint64_t expires_at_s)
{
    struct entry_filter sorted = *target.filter;
    // Labels choose only among the traces that "latest" can mean.
    size_t count = span_equals(target.trace, "latest") ? sorted.label_count : 0;
    qsort(sorted.labels, count, sizeof sorted.labels[0], compare_labels);
    return sign(key, target.trace, sorted.labels, count, expires_at_s);
}

struct signature sign_session(const struct secret *key, const struct token *token,
                              uint64_t expires_at_s)
{
    struct span subject = {(const char *)token->digest, sizeof token->digest};
    return sign(key, subject, NULL, 0, expires_at_s);
}

uint64_t signature_expiry_s(const char *text)
{
    uint64_t expires_at_s = 0;
    span_to_u64((struct span){text, strcspn(text, ".")}, 10, &expires_at_s);
    return expires_at_s;
}

bool signature_has_expired(const char *text)
{
    uint64_t expires_at_s = signature_expiry_s(text);
    return expires_at_s && calendar_now_ms() / 1000 >= expires_at_s;
}

bool signature_matches(const struct signature *expected, const char *text)
{
    size_t length = strlen(expected->text);
    return strlen(text) == length && memeql_sec(expected->text, text, length);
}
