// The part of a mapping that concerns some symbols.
#pragma once
#include "parser/mapping/renaming.h"

// A method that has a wanted new name. Its texts are numbers in the excerpt's `text`.
struct candidate {
    uint32_t name;      // "original.Class.method"
    uint32_t signature; // With original types.
    uint32_t residual;  // The signature after shrinking, if the mapping gives it; else NONE.
    uint32_t next;      // With the same new name, or NONE.
    bool may_be_inlined;
};

struct excerpt {
    struct string_set classes;        // The wanted ones, by their new names.
    ARRAY(uint32_t) class_originals;  // By class: a number in `text`, or NONE if it is not listed.
    struct string_set methods;        // The wanted ones, as "new.Class.newName".
    ARRAY(uint32_t) first_candidates; // By method; NONE if there is none.
    ARRAY(struct candidate) candidates;
    struct string_set text;
};

// Call excerpt_deinit() even if this fails.
MUST_CHECK bool excerpt_init(struct excerpt *excerpt, struct input mapping,
                             uint64_t max_unpacked_bytes, const struct symbol *symbols,
                             size_t count, struct error *err);
void excerpt_deinit(struct excerpt *excerpt);

// The class of "pkg.Class.method"; empty if there is none.
struct span class_of_method(const char *name);

// Takes the start of a descriptor up to and with its next class: `*before_out` ends with the 'L'
// and the class has slashes. False, with all the rest in `*before_out`, if there is none.
bool next_descriptor_class(struct span *rest, struct span *before_out, struct span *class_out);
