// Says what a set of descriptors and wildcard rules holds about a class or a method.
#pragma once
#include "parser/base/string_set.h"
#include "parser/profile/rules.h"
#include "parser/profile/wildcard.h"

// Bits by descriptor. A method can also be looked up without its signature, which gives the bits
// of all its overloads.
struct descriptor_bits {
    struct string_set text;
    ARRAY(uint32_t) bits;
};

// A zeroed one may be passed to descriptor_bits_deinit() too.
MUST_CHECK bool descriptor_bits_init(struct descriptor_bits *map, struct error *err);
void descriptor_bits_deinit(struct descriptor_bits *map);

MUST_CHECK bool descriptor_bits_add(struct descriptor_bits *map, struct span descriptor,
                                    uint32_t bits, struct error *err);
uint32_t descriptor_bits_get(const struct descriptor_bits *map, struct span descriptor);

// Beside a method's flags: some rule matches. It is all that a class gets.
enum { RULE_MATCHES = 1 << 16 };

struct pattern {
    struct descriptor parts;
    uint32_t bits;
    uint32_t previous; // The one before it with the same prefix, or NONE.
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

// The union of all rules that match. A class's rule says nothing about its methods. Fails with
// ERROR_TOO_LARGE once all calls together have taken some seconds' worth of steps.
MUST_CHECK bool matcher_match(struct matcher *matcher, struct span descriptor, uint32_t *bits_out,
                              struct error *err);
