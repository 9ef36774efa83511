// A profile as text: the rules of a baseline-prof.txt, with what ART's own text form adds.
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
    // Those that only ART's own tools take: with an annotation or an inline cache, for an array,
    // for "->*" or without flags.
    size_t art_only_count;
    size_t first_art_only_line;
};

// A zeroed set may be passed to rule_set_deinit() too.
MUST_CHECK bool rule_set_init(struct rule_set *set, struct error *err);
void rule_set_deinit(struct rule_set *set);

// Whether the first line that is no comment looks like a rule, even a faulty one.
bool looks_like_rules(struct span start);

// Adds the rules of a file in UTF-8, or in UTF-16 with its mark. A bad rule fails with its line.
MUST_CHECK bool rule_set_read(struct rule_set *set, struct span bytes, struct error *err);
