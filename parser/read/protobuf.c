#include "parser/read/protobuf.h"

struct field field_find(struct span message, uint32_t number)
{
    struct field last = {0};
    struct cursor in = fields_of(message);
    for (struct field field; field_next(&in, &field);)
        if (field.number == number)
            last = field;
    return last;
}

bool field_next_of(struct cursor *in, uint32_t number, struct span *bytes_out)
{
    struct cursor ahead = fields_of(cursor_peek(in));
    for (struct field field; field_next(&ahead, &field);) {
        if (field.number == number && field.bytes.start) {
            cursor_take_up_to(in, cursor_left(in) - cursor_left(&ahead));
            *bytes_out = field.bytes;
            return true;
        }
    }
    return false;
}
