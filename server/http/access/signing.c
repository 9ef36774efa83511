#include "server/http/access/signing.h"

#include "parser/base/clock.h"
#include "parser/base/numbers.h"
#include "parser/base/search.h"
#include "server/store/base/files.h"

#include <inttypes.h>
#include <nettle/hmac.h>
#include <nettle/memops.h>
#include <stdio.h>

// Links stay in dashboards and tickets for years, so these names and the signed bytes must not
// change.
#define LINK_KEY "link_key"
#define SESSION_KEY "session_key"

enum { MAC_BYTES = 24 };

static bool put_new_key(struct database *catalog, const char *name, bool replace, struct error *err)
{
    struct secret key;
    return random_hex(SECRET_DIGITS, key.text, err) &&
           catalog_put_secret(catalog, name, &key, replace, err);
}

bool signing_prepare(struct database *catalog, struct error *err)
{
    return put_new_key(catalog, LINK_KEY, false, err) &&
           put_new_key(catalog, SESSION_KEY, false, err);
}

bool signing_copy_keys(struct database *from, struct database *to, bool replace, bool *are_same_out,
                       struct error *err)
{
    static const char *const names[] = {LINK_KEY, SESSION_KEY};
    *are_same_out = true;
    if (!catalog_copy_ended_sessions(from, to, err))
        return false;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct secret key;
        struct secret copy;
        if (!catalog_get_secret(from, names[i], &key, err) ||
            !catalog_put_secret(to, names[i], &key, replace, err) ||
            !catalog_get_secret(to, names[i], &copy, err))
            return false;
        *are_same_out &= strcmp(key.text, copy.text) == 0;
    }
    return !*are_same_out || catalog_copy_links(from, to, err);
}

bool signing_rotate_link_key(struct database *catalog, struct error *err)
{
    return put_new_key(catalog, LINK_KEY, true, err) && catalog_remove_link(catalog, NULL, err);
}

bool signing_read_link_key(struct database *catalog, const char *link_id, struct secret *key_out,
                           struct error *err)
{
    if (!catalog_get_secret(catalog, LINK_KEY, key_out, err))
        return false;
    if (*link_id) {
        struct hmac_sha256_ctx mac;
        uint8_t digest[SECRET_DIGITS / 2];
        hmac_sha256_set_key(&mac, SECRET_DIGITS, (const uint8_t *)key_out->text);
        hmac_sha256_update(&mac, strlen(link_id), (const uint8_t *)link_id);
        hmac_sha256_digest(&mac, sizeof digest, digest);
        format_hex(digest, sizeof digest, key_out->text);
    }
    return true;
}

bool signing_read_session_key(struct database *catalog, struct secret *key_out, struct error *err)
{
    return catalog_get_secret(catalog, SESSION_KEY, key_out, err);
}

// Each part is prefixed with its length, so that different lists of parts never give the same
// bytes.
static void add_part(struct hmac_sha256_ctx *mac, struct span part)
{
    uint8_t length[sizeof(uint64_t)];
    store_u64(length, part.length);
    hmac_sha256_update(mac, sizeof length, length);
    hmac_sha256_update(mac, part.length, (const uint8_t *)part.start);
}

static struct signature sign(const struct secret *key, struct span subject,
                             const char *const *parts, size_t part_count, uint64_t expires_at_s)
{
    struct signature signature;
    size_t length =
        (size_t)snprintf(signature.text, sizeof signature.text, "%" PRIu64 ".", expires_at_s);
    struct hmac_sha256_ctx mac;
    hmac_sha256_set_key(&mac, SECRET_DIGITS, (const uint8_t *)key->text);
    add_part(&mac, span_of(signature.text));
    add_part(&mac, subject);
    for (size_t i = 0; i < part_count; i++)
        add_part(&mac, span_of(parts[i]));
    uint8_t digest[MAC_BYTES];
    hmac_sha256_digest(&mac, sizeof digest, digest);
    format_hex(digest, sizeof digest, signature.text + length);
    return signature;
}

struct signature signature_of_trace(const struct secret *key, const struct stored_file *trace,
                                    uint64_t expires_at_s)
{
    const char *salt = trace->link_salt;
    return sign(key, span_of(trace->id.text), &salt, *salt ? 1 : 0, expires_at_s);
}

struct signature signature_of_latest(const struct secret *key, const struct file_filter *filter,
                                     uint64_t expires_at_s)
{
    struct file_filter sorted = *filter;
    qsort(sorted.labels, sorted.label_count, sizeof sorted.labels[0], compare_texts);
    return sign(key, span_of("latest"), sorted.labels, sorted.label_count, expires_at_s);
}

const char *const trend_link_names[TREND_LINK_NAME_COUNT] = {"series", "benchmark", "metric",
                                                             "method"};

struct signature signature_of_trends(const struct secret *key, const struct file_filter *filter,
                                     const char *const values[TREND_LINK_NAME_COUNT],
                                     uint64_t expires_at_s)
{
    const char *parts[TREND_LINK_NAME_COUNT + MAX_FILTER_TERMS];
    for (size_t i = 0; i < TREND_LINK_NAME_COUNT; i++)
        parts[i] = values[i] ?: "";
    const char **labels = parts + TREND_LINK_NAME_COUNT;
    memcpy(labels, filter->labels, filter->label_count * sizeof *labels);
    qsort(labels, filter->label_count, sizeof *labels, compare_texts);
    return sign(key, span_of("trends"), parts, TREND_LINK_NAME_COUNT + filter->label_count,
                expires_at_s);
}

struct signature signature_of_merged(const struct secret *key, const char *choice,
                                     uint64_t expires_at_s)
{
    return sign(key, span_of("merged"), &choice, 1, expires_at_s);
}

struct signature signature_of_session(const struct secret *key, const struct token *token,
                                      const char *session_id, uint64_t expires_at_s)
{
    struct span subject = {(const char *)token->digest, sizeof token->digest};
    return sign(key, subject, &session_id, 1, expires_at_s);
}

void signature_add_link_id(struct signature *signature, const char *link_id)
{
    if (*link_id && signature->text[0])
        text_join(signature->text, ".", "%s", link_id);
}

const char *signature_link_id(const char *text)
{
    const char *last_dot = strrchr(text, '.');
    return last_dot && strlen(last_dot + 1) == LINK_ID_DIGITS ? last_dot + 1 : "";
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
    return length && strlen(text) == length && memeql_sec(expected->text, text, length);
}
