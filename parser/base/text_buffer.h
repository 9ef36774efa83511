// A string builder. It remembers a failed allocation, so only text_result() needs checking.
#pragma once
#include "parser/base/memory.h"
#include "parser/base/text.h"

// All zeros is an empty one.
struct text_buffer {
    ARRAY(char) bytes;
    bool has_failed;
};

void text_buffer_deinit(struct text_buffer *buffer);

static inline void text_clear(struct text_buffer *buffer)
{
    buffer->bytes.count = 0;
}

// Bad UTF-8 is repaired on the way.
void text_append(struct text_buffer *buffer, struct span text);

// The same, with each `from` turned into `to`.
void text_append_replacing(struct text_buffer *buffer, struct span text, char from, char to);

// The text is NUL-terminated, and valid until the buffer next changes.
MUST_CHECK bool text_result(const struct text_buffer *buffer, struct span *text_out,
                            struct error *err);
