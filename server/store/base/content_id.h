// The name of stored bytes: the first 32 hexadecimal digits of their SHA-256.
#pragma once
#include "parser/base/error.h"
#include "parser/base/text.h"
#include "parser/read/input.h"

enum { CONTENT_ID_DIGITS = 32 };

// Always well formed, so it is safe in a file name, a URL and a header.
struct content_id {
    char text[CONTENT_ID_DIGITS + 1];
};

// The name of one upload in a bucket: the id, a dash and random digits.
struct blob_name {
    char text[64];
};

bool content_id_parse(struct span text, struct content_id *id_out);

static inline bool content_id_equals(const struct content_id *a, const struct content_id *b)
{
    return strcmp(a->text, b->text) == 0;
}

MUST_CHECK bool content_id_of_input(struct input input, struct content_id *id_out,
                                    struct error *err);

// Reads the whole file, and fails with the code original_damaged unless its bytes have this id.
MUST_CHECK bool content_id_verify(const struct content_id *id, int fd, struct error *err);

struct nettle_hash;
struct sha256_ctx;

// The same for a caller that has hashed the bytes itself.
MUST_CHECK bool content_id_check_hash(const struct content_id *id, struct sha256_ctx *hash,
                                      struct error *err);

// The digest of `size_bytes` from `offset`, or of as many as the file has. `hash` is
// &nettle_sha256 or &nettle_md5.
MUST_CHECK bool file_digest(const struct nettle_hash *hash, int fd, uint64_t offset,
                            uint64_t size_bytes, uint8_t *digest_out, struct error *err);

// Writes two digits for each byte, and a NUL.
void format_hex(const uint8_t *bytes, size_t count, char *text_out);
