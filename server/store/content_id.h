// The name of stored bytes: the first 32 hexadecimal digits of their SHA-256.
#pragma once
#include "parser/base/text.h"

enum { CONTENT_ID_DIGITS = 32 };

// Always well formed, so it is safe in a file name, a URL and a header.
struct content_id {
    char text[CONTENT_ID_DIGITS + 1];
};

bool content_id_parse(struct span text, struct content_id *id_out);

static inline bool content_id_equals(const struct content_id *a, const struct content_id *b)
{
    return strcmp(a->text, b->text) == 0;
}

// Writes two digits for each byte, and a NUL.
void format_hex(const uint8_t *bytes, size_t count, char *text_out);
