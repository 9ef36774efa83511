#include "parser/read/crlf.h"

#include <string.h>

bool every_lf_follows_cr(struct stream *stream, bool *answer_out, struct error *err)
{
    *answer_out = false;
    // The window's first byte was looked at in the round before, or is the file's first.
    for (;;) {
        if (!stream_fill(stream, 2, err))
            return false;
        if (stream_left(stream) < 2)
            break;
        for (const uint8_t *at = stream->at + 1;
             (at = memchr(at, '\n', (size_t)(stream->end - at))); at++)
            if (at[-1] != '\r')
                return true;
        stream->at = stream->end - 1;
    }
    *answer_out = true;
    return true;
}

static bool read_without_crs(void *context, uint64_t offset, void *buffer, size_t capacity,
                             size_t *count_out, struct error *err)
{
    (void)offset;
    struct stream *mangled = context;
    uint8_t *out = buffer;
    size_t count = 0;
    while (count < capacity) {
        if (stream_left(mangled) < 2 && !stream_fill(mangled, 2, err))
            return false;
        if (!stream_left(mangled))
            break;
        mangled->at +=
            stream_left(mangled) >= 2 && mangled->at[0] == '\r' && mangled->at[1] == '\n';
        out[count++] = *mangled->at++;
    }
    *count_out = count;
    return true;
}

struct input input_without_crs(struct stream *mangled)
{
    return (struct input){read_without_crs, mangled};
}
