#include "server/store/content_id.h"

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
