#include "parser/read/gzip.h"

#include "parser/base/memory.h"
#include "parser/model/limits.h"

#include <isa-l/igzip_lib.h>

// A gzip file is a series of members, each with a header and a checksum.
enum member_part { BEFORE_MEMBER, IN_HEADER, IN_BODY };

struct inflater {
    struct inflate_state state;
    // Left to itself, isal_inflate() misreads a header that arrives in several parts.
    struct isal_gzip_header header;
    enum member_part part;
};

bool gzip_input_init(struct gzip_input *gzip, struct input packed, uint64_t max_bytes,
                     struct error *err)
{
    *gzip = (struct gzip_input){.max_bytes = max_bytes,
                                .inflater = allocate_unzeroed(1, sizeof *gzip->inflater, err)};
    if (!gzip->inflater)
        return false;
    isal_inflate_init(&gzip->inflater->state);
    gzip->inflater->part = BEFORE_MEMBER;
    return stream_init(&gzip->packed, packed, err);
}

void gzip_input_deinit(struct gzip_input *gzip)
{
    free(gzip->inflater);
    stream_deinit(&gzip->packed);
}

static void start_member(struct inflater *inflater)
{
    isal_inflate_reset(&inflater->state);
    inflater->state.crc_flag = ISAL_GZIP_NO_HDR_VER;
    inflater->header = (struct isal_gzip_header){0};
    inflater->part = IN_HEADER;
}

// Unpacks what the window holds into the inflater's output.
static bool inflate_window(struct gzip_input *gzip, struct error *err)
{
    struct inflater *inflater = gzip->inflater;
    struct inflate_state *state = &inflater->state;
    size_t packed_bytes = stream_left(&gzip->packed);
    uint32_t capacity = state->avail_out;
    state->next_in = (uint8_t *)gzip->packed.window.at;
    state->avail_in = (uint32_t)packed_bytes;
    int status = inflater->part == IN_HEADER ? isal_read_gzip_header(state, &inflater->header)
                                             : isal_inflate(state);
    cursor_take_up_to(&gzip->packed.window, packed_bytes - state->avail_in);
    if (status == ISAL_DECOMP_OK)
        inflater->part = state->block_state == ISAL_BLOCK_FINISH ? BEFORE_MEMBER : IN_BODY;
    gzip->was_cut =
        !packed_bytes && state->avail_out == capacity && inflater->part != BEFORE_MEMBER;
    return status >= 0 ||
           error_set(err, ERROR_DAMAGED, "damaged_gzip",
                     "The gzip data is damaged (%s). Compress or download the file again.",
                     status == ISAL_INCORRECT_CHECKSUM ? "its checksum is wrong"
                                                       : "it cannot be unpacked");
}

static bool read_gzip(void *context, uint64_t offset, void *buffer, size_t capacity,
                      size_t *count_out, struct error *err)
{
    struct gzip_input *gzip = context;
    struct inflater *inflater = gzip->inflater;
    if (offset < gzip->offset) {
        stream_restart(&gzip->packed, gzip->packed.input);
        inflater->part = BEFORE_MEMBER;
        gzip->offset = 0;
        gzip->was_cut = false;
    }
    inflater->state.next_out = buffer;
    inflater->state.avail_out = (uint32_t)capacity;
    while (inflater->state.avail_out == capacity && !gzip->was_cut) {
        if (!stream_fill(&gzip->packed, 2, err))
            return false;
        if (inflater->part == BEFORE_MEMBER) {
            if (!starts_as_gzip(&gzip->packed)) {
                gzip->has_trailing_bytes = stream_left(&gzip->packed) > 0;
                break;
            }
            start_member(inflater);
        }
        if (!inflate_window(gzip, err))
            return false;
    }
    *count_out = capacity - inflater->state.avail_out;
    gzip->offset += *count_out;
    return gzip->offset <= gzip->max_bytes || error_unpacks_too_large(err, gzip->max_bytes);
}

struct input input_from_gzip(struct gzip_input *gzip)
{
    return (struct input){read_gzip, gzip};
}
