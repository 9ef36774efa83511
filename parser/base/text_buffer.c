#include "parser/base/text_buffer.h"

void text_buffer_deinit(struct text_buffer *buffer)
{
    free(buffer->bytes.items);
}

void text_append(struct text_buffer *buffer, struct span text)
{
    struct error err;
    uint64_t bad_bytes = 0;
    if (!array_reserve(&buffer->bytes, text.length * TEXT_REPAIR_GROWTH + 1, &err)) {
        buffer->has_failed = true;
        return;
    }
    buffer->bytes.count += text_repair(text, buffer->bytes.items + buffer->bytes.count, &bad_bytes);
    buffer->bytes.items[buffer->bytes.count] = '\0';
}

void text_append_replacing(struct text_buffer *buffer, struct span text, char from, char to)
{
    size_t start = buffer->bytes.count;
    text_append(buffer, text);
    for (size_t i = start; i < buffer->bytes.count; i++)
        if (buffer->bytes.items[i] == from)
            buffer->bytes.items[i] = to;
}

bool text_result(const struct text_buffer *buffer, struct span *text_out, struct error *err)
{
    *text_out = (struct span){buffer->bytes.count ? buffer->bytes.items : "", buffer->bytes.count};
    return !buffer->has_failed || error_no_memory(err);
}
