// A text profile: the rules of a baseline-prof.txt, and the extra syntax that ART's profman
// accepts.
#pragma once
#include "parser/base/string_set.h"
#include "parser/profile/descriptor.h"

struct text_rule {
    uint32_t text; // In the set's `text`: a descriptor, perhaps with wildcards.
    uint16_t flags;
    bool is_method;
    bool has_wildcard;
};

struct rule_set {
    ARRAY(struct text_rule) rules; // In the file's order.
    struct string_set text;
    // Counts the rules that only profman accepts: those with an annotation or an inline cache, for
    // an array class, with "->*", or without flags.
    size_t art_only_count;
    size_t first_art_only_line;
};

void rule_set_deinit(struct rule_set *set);

// Whether the first line that is not a comment looks like a rule, even a malformed one.
bool rule_set_detect(struct span start);

// Adds the rules of a file in UTF-8, or in UTF-16 with a byte order mark. The error for a bad rule
// gives its line number.
MUST_CHECK bool rule_set_read(struct rule_set *set, struct span bytes, struct error *err);
