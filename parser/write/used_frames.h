// Numbers the frames that an output uses, from 0, so that it lists only those.
#pragma once
#include "parser/query/frames.h"
#include "parser/write/json.h"

struct used_frames {
    const struct frames *frames;
    ARRAY(struct frame) list;
    uint32_t *numbers; // By frame: its place in `list` plus one, or 0.
    uint32_t *sources; // By place in `list`: the frame.
    size_t text_bytes; // Roughly what json_put_frames() will write.
};

// A zeroed one may be passed to used_frames_deinit() too.
MUST_CHECK bool used_frames_init(struct used_frames *used, const struct frames *frames,
                                 struct error *err);
void used_frames_deinit(struct used_frames *used);

// The frame's place in the list, to which it is added if it is new.
uint32_t used_frames_add(struct used_frames *used, uint32_t frame);

// Empties the list, in time proportional to its length.
void used_frames_clear(struct used_frames *used);

// The "frames" table of the viewer's replies.
void json_put_frames(struct json *json, const struct used_frames *used);

// Opens an object with the method's name, signature and category.
void json_open_method(struct json *json, const char *key, const struct frame *frame);

// The viewer's replies stay under 1 MB. The margin is for what their size estimates leave out.
enum { MAX_REPLY_BYTES = 900000 };
