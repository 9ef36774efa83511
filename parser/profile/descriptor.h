// Classes and methods as DEX files and rules write them: "La/B;" and "La/B;->run(I)V".
#pragma once
#include "parser/base/text_buffer.h"
#include "parser/mapping/renaming.h"

// Borrows the text that it was split from.
struct descriptor {
    struct span owner;
    bool is_method;
    struct span name;
    bool has_signature; // A simpleperf recording names a method without one: "La/B;->run".
    struct span parameters;
    struct span result;
};

struct descriptor descriptor_split(struct span text);

// "La/B;->run", of a method.
static inline struct span descriptor_owner_and_name(const struct descriptor *method)
{
    return (struct span){method->owner.start, method->owner.length + 2 + method->name.length};
}

// Returns the end of a sentence that says why it is malformed, or NULL if it is valid. Parts with
// wildcards are checked only for stray characters.
const char *descriptor_error(const struct descriptor *descriptor);

// Appends "La/B;->run(I)V" for the method "a.B.run" with "(I)V", and "La/B;" for the class "a.B".
void descriptor_append(struct text_buffer *out, struct symbol symbol);

// Appends "a.B" for "La/B;", and "int[][]" for "[[I".
void descriptor_append_java_type(struct text_buffer *out, struct span type);

// A mapping can leave a method several names, as in "La/B;->add|remove(I)V" or
// "La/B;->run|c.D.run()V". Start `*names` as the method's name. Each call then puts the next
// candidate's descriptor into `out`, and returns false when none is left.
bool descriptor_next_candidate(const struct descriptor *method, struct span *names,
                               struct text_buffer *out);
