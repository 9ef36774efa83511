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

struct descriptor split_descriptor(struct span text);

// "La/B;->run", of a method.
static inline struct span owner_and_name(const struct descriptor *method)
{
    return (struct span){method->owner.start, method->owner.length + 2 + method->name.length};
}

// What is wrong with it, as the end of a sentence; NULL if nothing is. Parts with wildcards are
// checked only for stray characters.
const char *descriptor_fault(const struct descriptor *descriptor);

// From "a.B.run" and "(I)V", or from "a.B".
void append_descriptor(struct text_buffer *out, struct symbol symbol);

// From "La/B;" to "a.B", and from "[[I" to "int[][]".
void append_java_type(struct text_buffer *out, struct span type);

// A mapping can leave a method several names, as in "La/B;->add|remove(I)V". This puts the next of
// `*names`, which starts as the method's name, into `out` as a whole descriptor.
bool next_candidate(const struct descriptor *method, struct span *names, struct text_buffer *out);
