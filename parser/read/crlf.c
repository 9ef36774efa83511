#include "parser/read/crlf.h"

static bool has_bare_lf(struct span text)
{
    const char *end = text.start + text.length;
    for (const char *at = text.start + 1; (at = memchr(at, '\n', (size_t)(end - at))); at++)
        if (at[-1] != '\r')
            return true;
    return false;
}

static bool every_lf_follows_cr(struct stream *stream, bool *answer_out, struct error *err)
{
    // The last byte of each window is kept, since it comes before the first of the next.
    while (stream_left(stream) >= 2 && !has_bare_lf(cursor_peek(&stream->window))) {
        cursor_take_up_to(&stream->window, stream_left(stream) - 1);
        if (!stream_fill(stream, 2, err))
            return false;
    }
    *answer_out = stream_left(stream) < 2;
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
        bool is_crlf = span_starts_with(cursor_peek(&mangled->window), "\r\n");
        out[count++] = (uint8_t)cursor_take_up_to(&mangled->window, 1U + is_crlf).start[is_crlf];
    }
    *count_out = count;
    return true;
}

bool crlf_undo(struct stream *stream, struct stream *mangled, bool *was_mangled_out,
               struct error *err)
{
    if (!every_lf_follows_cr(stream, was_mangled_out, err) ||
        (*was_mangled_out && !stream_init(mangled, stream->input, err)))
        return false;
    stream_restart(stream,
                   *was_mangled_out ? (struct input){read_without_crs, mangled} : stream->input);
    return true;
}
