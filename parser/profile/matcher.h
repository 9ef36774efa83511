// Matches a class or a method against the exact and wildcard rules of a text profile.
#pragma once
#include "parser/base/string_set.h"
#include "parser/profile/rules.h"
#include "parser/profile/wildcard.h"

// A map from descriptors to flag bits. A method can also be looked up without its signature, which
// gives the bits of all its overloads.
struct descriptor_bits {
    struct string_set text;
    ARRAY(uint32_t) bits;
};

void descriptor_bits_deinit(struct descriptor_bits *map);

MUST_CHECK bool descriptor_bits_add(struct descriptor_bits *map, struct span descriptor,
                                    uint32_t bits, struct error *err);
uint32_t descriptor_bits_get(const struct descriptor_bits *map, struct span descriptor);

// Set along with a method's flags if any rule matches. A class has no flags, so it gets only this.
enum { RULE_MATCHES = 1 << 16 };

struct pattern {
    struct descriptor parts;
    uint32_t bits;
    uint32_t previous; // The one before it with the same prefix, or NO_INDEX.
};

// Borrows the rule set.
struct matcher {
    struct descriptor_bits exact;
    ARRAY(struct pattern) patterns;
    // A pattern's prefix is its class up to the first wildcard. A class is tried only on the
    // patterns whose prefix it has.
    struct string_set prefixes;
    ARRAY(uint32_t) last_patterns; // By prefix.
    bool is_prefix_length[MAX_PATTERN_BYTES];
    // Methods mostly come class by class, so the patterns that fit the last class are kept.
    struct text_buffer last_owner;
    ARRAY(uint32_t) owner_patterns;
    struct text_buffer candidate;
    uint64_t steps;
};

// Call matcher_deinit() even if this fails.
MUST_CHECK bool matcher_init(struct matcher *matcher, const struct rule_set *set,
                             struct error *err);
void matcher_deinit(struct matcher *matcher);

// Gives the union of the flags of all matching rules. A class rule does not match the class's
// methods. Fails with ERROR_TOO_LARGE once all calls together exceed a limit of a few seconds'
// work.
MUST_CHECK bool matcher_match(struct matcher *matcher, struct span descriptor, uint32_t *bits_out,
                              struct error *err);
