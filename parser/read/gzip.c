#include "parser/read/gzip.h"

#include "parser/model/limits.h"

enum { GZIP_WINDOW_BITS = 15 + 16 };

bool gzip_input_init(struct gzip_input *gzip, struct input packed, uint64_t max_bytes,
                     struct error *err)
{
    *gzip = (struct gzip_input){.max_bytes = max_bytes};
    return stream_init(&gzip->packed, packed, err) &&
           (inflateInit2(&gzip->inflater, GZIP_WINDOW_BITS) == Z_OK || error_no_memory(err));
}

void gzip_input_deinit(struct gzip_input *gzip)
{
    inflateEnd(&gzip->inflater);
    stream_deinit(&gzip->packed);
}

// Unpacks what the window holds into the inflater's output.
static bool inflate_window(struct gzip_input *gzip, struct error *err)
{
    z_stream *inflater = &gzip->inflater;
    inflater->next_in = (Bytef *)gzip->packed.at;
    inflater->avail_in = (uInt)stream_left(&gzip->packed);
    int status = inflate(inflater, Z_NO_FLUSH);
    gzip->packed.at = inflater->next_in;
    gzip->between_members = status == Z_STREAM_END;
    gzip->was_cut = status == Z_BUF_ERROR;
    if (status == Z_STREAM_END)
        inflateReset(inflater);
    else if (status == Z_MEM_ERROR)
        return error_no_memory(err);
    else if (status != Z_OK && status != Z_BUF_ERROR)
        return error_set(err, ERROR_DAMAGED, "damaged_gzip",
                         "The gzip data is damaged (%s). Compress or download the file again.",
                         inflater->msg ? inflater->msg : "it needs a dictionary");
    return true;
}

static bool read_gzip(void *context, uint64_t offset, void *buffer, size_t capacity,
                      size_t *count_out, struct error *err)
{
    struct gzip_input *gzip = context;
    if (offset < gzip->offset) {
        stream_restart(&gzip->packed, gzip->packed.input);
        inflateReset(&gzip->inflater);
        gzip->offset = 0;
        gzip->between_members = gzip->was_cut = false;
    }
    gzip->inflater.next_out = buffer;
    gzip->inflater.avail_out = (uInt)capacity;
    while (gzip->inflater.avail_out == capacity && !gzip->was_cut) {
        if (!stream_fill(&gzip->packed, 2, err))
            return false;
        if (gzip->between_members && !starts_as_gzip(&gzip->packed)) {
            gzip->has_trailing_bytes = stream_left(&gzip->packed) > 0;
            break;
        }
        if (!inflate_window(gzip, err))
            return false;
    }
    *count_out = capacity - gzip->inflater.avail_out;
    gzip->offset += *count_out;
    return gzip->offset <= gzip->max_bytes || error_unpacks_too_large(err, gzip->max_bytes);
}

struct input input_from_gzip(struct gzip_input *gzip)
{
    return (struct input){read_gzip, gzip};
}
