#include "server/store/base/content_id.h"

#include "parser/base/numbers.h"
#include "parser/read/input.h"

#include <nettle/sha2.h>

#include <nettle/base16.h>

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

bool hash_file(int fd, uint64_t offset, uint64_t size_bytes, char digits_out[SHA256_DIGITS + 1],
               struct error *err)
{
    struct input input = input_from_descriptor(&fd);
    struct sha256_ctx hash;
    sha256_init(&hash);
    uint8_t buffer[64 << 10];
    size_t count = 1;
    for (uint64_t done = 0; count && done < size_bytes; done += count) {
        if (!input.read_at(input.context, offset + done, buffer,
                           min_u64(sizeof buffer, size_bytes - done), &count, err))
            return false;
        sha256_update(&hash, count, buffer);
    }
    sha256_digest(&hash, SHA256_DIGEST_SIZE, buffer);
    format_hex(buffer, SHA256_DIGEST_SIZE, digits_out);
    return true;
}

bool content_id_verify(const struct content_id *id, int fd, struct error *err)
{
    char digits[SHA256_DIGITS + 1];
    return hash_file(fd, 0, UINT64_MAX, digits, err) &&
           (text_starts_with(digits, id->text) ||
            error_set(err, ERROR_SYSTEM, "original_damaged",
                      "The stored file %s has changed since it was uploaded. Upload it again, or "
                      "restore it from a backup.",
                      id->text));
}
