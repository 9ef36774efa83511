#include "server/store/base/content_id.h"

#include "parser/base/numbers.h"
#include "parser/read/input.h"

#include <nettle/base16.h>
#include <nettle/md5.h>
#include <nettle/nettle-meta.h>
#include <nettle/sha2.h>

bool content_id_parse(struct span text, struct content_id *id_out)
{
    struct content_id id = {{0}};
    if (text.length != CONTENT_ID_DIGITS)
        return false;
    memcpy(id.text, text.start, text.length);
    if (strspn(id.text, "0123456789abcdef") != CONTENT_ID_DIGITS)
        return false;
    *id_out = id;
    return true;
}

void format_hex(const uint8_t *bytes, size_t count, char *text_out)
{
    base16_encode_update(text_out, count, bytes);
    text_out[BASE16_ENCODE_LENGTH(count)] = '\0';
}

static bool input_digest(const struct nettle_hash *hash, struct input input, uint64_t offset,
                         uint64_t size_bytes, uint8_t *digest_out, struct error *err)
{
    union {
        struct sha256_ctx sha256;
        struct md5_ctx md5;
    } state;
    hash->init(&state);
    uint8_t buffer[64 << 10];
    size_t count = 1;
    for (uint64_t done = 0; count && done < size_bytes; done += count) {
        if (!input.read_at(input.context, offset + done, buffer,
                           min_u64(sizeof buffer, size_bytes - done), &count, err))
            return false;
        hash->update(&state, count, buffer);
    }
    hash->digest(&state, hash->digest_size, digest_out);
    return true;
}

bool file_digest(const struct nettle_hash *hash, int fd, uint64_t offset, uint64_t size_bytes,
                 uint8_t *digest_out, struct error *err)
{
    return input_digest(hash, input_from_descriptor(&fd), offset, size_bytes, digest_out, err);
}

bool content_id_of_input(struct input input, struct content_id *id_out, struct error *err)
{
    uint8_t digest[SHA256_DIGEST_SIZE];
    if (!input_digest(&nettle_sha256, input, 0, UINT64_MAX, digest, err))
        return false;
    format_hex(digest, CONTENT_ID_DIGITS / 2, id_out->text);
    return true;
}

static bool check_digest(const struct content_id *id, const uint8_t *digest, struct error *err)
{
    struct content_id actual;
    format_hex(digest, CONTENT_ID_DIGITS / 2, actual.text);
    return content_id_equals(&actual, id) ||
           error_set(err, ERROR_SYSTEM, "original_damaged",
                     "The stored file %s has changed since it was uploaded. Upload it again, or "
                     "restore it from a backup.",
                     id->text);
}

bool content_id_verify(const struct content_id *id, int fd, struct error *err)
{
    uint8_t digest[SHA256_DIGEST_SIZE];
    return file_digest(&nettle_sha256, fd, 0, UINT64_MAX, digest, err) &&
           check_digest(id, digest, err);
}

bool content_id_check_hash(const struct content_id *id, struct sha256_ctx *hash, struct error *err)
{
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_digest(hash, sizeof digest, digest);
    return check_digest(id, digest, err);
}
