// Protobuf's wire format, read in place. A generated decoder allocates every message, which is too
// slow for the millions of events in a system trace.
#pragma once
#include "parser/base/cursor.h"

struct field {
    uint32_t number;
    uint64_t value;    // Of a number, or 0.
    struct span bytes; // Of a string or a message. Its start is NULL for a number.
};

static inline struct cursor fields_of(struct span message)
{
    return cursor_over(message.start, message.length);
}

// Everything here is inlined, so that a loop's cursor can stay in registers. Most numbers have one
// byte.
static inline __attribute__((always_inline)) uint64_t varint_read(struct cursor *in)
{
    if (LIKELY(cursor_left(in) && *in->at < 0x80))
        return *(const uint8_t *)cursor_take_up_to(in, 1).start;
    return cursor_leb128(in, false, "a number");
}

// False at the end, and at a malformed field, after which cursor_ok() is false too.
static inline __attribute__((always_inline)) bool field_next(struct cursor *in,
                                                             struct field *field_out)
{
    enum { VARINT = 0, FIXED_64 = 1, BYTES = 2, FIXED_32 = 5 };
    if (!cursor_has_more(in))
        return false;
    uint64_t tag = varint_read(in);
    *field_out = (struct field){.number = (uint32_t)(tag >> 3)};
    if ((tag & 7) == VARINT) {
        field_out->value = varint_read(in);
    } else if ((tag & 7) == BYTES) {
        uint64_t length = varint_read(in);
        field_out->bytes = cursor_take_up_to(in, length);
        if (UNLIKELY(field_out->bytes.length < length))
            cursor_fail(in, "a field is cut off");
    } else if ((tag & 7) == FIXED_64 && cursor_left(in) >= 8) {
        field_out->value = load_u64((const uint8_t *)cursor_take_up_to(in, 8).start);
    } else if ((tag & 7) == FIXED_32 && cursor_left(in) >= 4) {
        field_out->value = load_u32((const uint8_t *)cursor_take_up_to(in, 4).start);
    } else {
        cursor_fail(in, "a field is cut off or has an unknown type");
    }
    return cursor_ok(in);
}

// The last field of that number, or all zeros. A malformed message ends where it is malformed.
struct field field_find(struct span message, uint32_t number);

static inline uint64_t field_value(struct span message, uint32_t number)
{
    return field_find(message, number).value;
}

// An absent message is an empty one whose start is NULL.
static inline struct span field_message(struct span message, uint32_t number)
{
    return field_find(message, number).bytes;
}

static inline struct span text_or_empty(struct span bytes)
{
    return bytes.start ? bytes : span_of("");
}

static inline struct span field_text(struct span message, uint32_t number)
{
    return text_or_empty(field_message(message, number));
}

// Moves to the next string or message of that number.
bool field_next_of(struct cursor *in, uint32_t number, struct span *bytes_out);

// The values of a repeated number, packed or not.
struct number_list {
    struct cursor message;
    struct cursor packed;
    uint32_t number;
};

static inline struct number_list number_list_of(struct span message, uint32_t number)
{
    return (struct number_list){fields_of(message), .number = number};
}

static inline __attribute__((always_inline)) bool number_list_next(struct number_list *list,
                                                                   uint64_t *value_out)
{
    while (UNLIKELY(!cursor_has_more(&list->packed))) {
        struct field field;
        do {
            if (!field_next(&list->message, &field))
                return false;
        } while (field.number != list->number);
        if (!field.bytes.start) {
            *value_out = field.value;
            return true;
        }
        list->packed = fields_of(field.bytes);
    }
    *value_out = varint_read(&list->packed);
    return cursor_ok(&list->packed);
}
