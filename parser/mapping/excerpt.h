// The classes and methods of a mapping that a set of symbols needs.
#pragma once
#include "parser/mapping/renaming.h"
#include "parser/mapping/source_files.h"
#include "parser/model/java_names.h"

// A method as a line of the mapping writes it. Both are numbers in the excerpt's `text`.
struct listed_method {
    uint32_t name;      // "original.Class.method"
    uint32_t signature; // With original types.
};

// An original method that the mapping renamed to one of the wanted names.
struct candidate {
    struct listed_method listed; // What a trace's method is matched against.
    // What the user is shown if R8 made the method itself, since the listed name may then be
    // anything: the method that it wraps, or else its own name in its class.
    struct listed_method stand_in;
    uint32_t residual; // The signature after shrinking, if the mapping gives it; else NO_INDEX.
    uint32_t next;     // With the same new name, or NO_INDEX.
    bool is_synthesized;
    bool wraps_method; // `stand_in` is the method that was inlined into it.
    bool may_be_inlined;
};

static inline struct listed_method candidate_original(const struct candidate *candidate)
{
    return candidate->is_synthesized ? candidate->stand_in : candidate->listed;
}

struct excerpt {
    struct string_set classes; // The wanted ones, by their new names.
    ARRAY(uint32_t)
    class_originals;           // By class: a number in `text`, or NO_INDEX if it is not listed.
    struct string_set methods; // The wanted ones, as "new.Class.newName".
    ARRAY(uint32_t) first_candidates; // By method; NO_INDEX if there is none.
    ARRAY(struct candidate) candidates;
    struct string_set text;
    struct source_files source_files;
};

// Call excerpt_deinit() even if this fails.
MUST_CHECK bool excerpt_init(struct excerpt *excerpt, struct input mapping,
                             uint64_t max_unpacked_bytes, const struct symbol *symbols,
                             size_t count, struct error *err);

// The same for any symbols, so that many traces need only one reading. Its memory follows the
// mapping's size.
MUST_CHECK bool excerpt_init_whole(struct excerpt *excerpt, struct input mapping,
                                   uint64_t max_unpacked_bytes, struct error *err);
void excerpt_deinit(struct excerpt *excerpt);

// Splits off the next class name of a descriptor. `*before_out` gets the text before it, ending
// with the 'L', and `*class_out` the name with its slashes. If no class is left, this returns false
// with all the rest in `*before_out`.
bool descriptor_next_class(struct span *rest, struct span *before_out, struct span *class_out);
