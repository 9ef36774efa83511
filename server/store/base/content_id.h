// The name of stored bytes: the first 32 hexadecimal digits of their SHA-256.
#pragma once
#include "parser/base/error.h"
#include "parser/base/text.h"

enum { CONTENT_ID_DIGITS = 32 };

// Always well formed, so it is safe in a file name, a URL and a header.
struct content_id {
    char text[CONTENT_ID_DIGITS + 1];
};

// What a bucket calls one upload of some bytes: their id, a dash and random digits.
struct blob_name {
    char text[64];
};

bool content_id_parse(struct span text, struct content_id *id_out);

static inline bool content_id_equals(const struct content_id *a, const struct content_id *b)
{
    return strcmp(a->text, b->text) == 0;
}

// Reads the whole file, and fails with the code original_damaged unless its bytes have this id.
MUST_CHECK bool content_id_verify(const struct content_id *id, int fd, struct error *err);

enum { SHA256_DIGITS = 64 };

// The SHA-256 of `size_bytes` from `offset`, or of as many as the file has.
MUST_CHECK bool hash_file(int fd, uint64_t offset, uint64_t size_bytes,
                          char digits_out[SHA256_DIGITS + 1], struct error *err);

// Writes two digits for each byte, and a NUL.
void format_hex(const uint8_t *bytes, size_t count, char *text_out);
