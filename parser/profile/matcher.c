#include "parser/profile/matcher.h"

enum { MAX_MATCHING_STEPS = 1000000000, HASHED_BYTES_PER_STEP = 16 };

void descriptor_bits_deinit(struct descriptor_bits *map)
{
    string_set_deinit(&map->text);
    free(map->bits.items);
}

static bool add_bits(struct descriptor_bits *map, struct span key, uint32_t bits, struct error *err)
{
    uint32_t number = string_set_add(&map->text, key, err);
    if (number == NO_INDEX || (number == map->bits.count && !array_push(&map->bits, err, 0)))
        return false;
    map->bits.items[number] |= bits;
    return true;
}

bool descriptor_bits_add(struct descriptor_bits *map, struct span descriptor, uint32_t bits,
                         struct error *err)
{
    struct descriptor parts = descriptor_split(descriptor);
    return add_bits(map, descriptor, bits, err) &&
           (!parts.has_signature || add_bits(map, descriptor_owner_and_name(&parts), bits, err));
}

uint32_t descriptor_bits_get(const struct descriptor_bits *map, struct span descriptor)
{
    uint32_t number = string_set_find(&map->text, descriptor);
    return number == NO_INDEX ? 0 : map->bits.items[number];
}

static bool add_pattern(struct matcher *matcher, struct span text, uint32_t bits, struct error *err)
{
    struct descriptor parts = descriptor_split(text);
    struct span prefix = {text.start, min_u64(strcspn(text.start, "*?"), parts.owner.length)};
    uint32_t number = string_set_add(&matcher->prefixes, prefix, err);
    if (number == NO_INDEX || (number == matcher->last_patterns.count &&
                               !array_push(&matcher->last_patterns, err, NO_INDEX)))
        return false;
    matcher->is_prefix_length[prefix.length] = true;
    struct pattern pattern = {parts, bits, matcher->last_patterns.items[number]};
    matcher->last_patterns.items[number] = (uint32_t)matcher->patterns.count;
    return array_push(&matcher->patterns, err, pattern);
}

bool matcher_init(struct matcher *matcher, const struct rule_set *set, struct error *err)
{
    *matcher = (struct matcher){0};
    for (size_t i = 0; i < set->rules.count; i++) {
        const struct text_rule *rule = &set->rules.items[i];
        struct span text = string_set_at(&set->text, rule->text);
        uint32_t bits = rule->flags | RULE_MATCHES;
        if (rule->has_wildcard ? !add_pattern(matcher, text, bits, err)
                               : !descriptor_bits_add(&matcher->exact, text, bits, err))
            return false;
    }
    return array_reserve(&matcher->owner_patterns, matcher->patterns.count, err);
}

void matcher_deinit(struct matcher *matcher)
{
    descriptor_bits_deinit(&matcher->exact);
    free(matcher->patterns.items);
    string_set_deinit(&matcher->prefixes);
    free(matcher->last_patterns.items);
    text_buffer_deinit(&matcher->last_owner);
    free(matcher->owner_patterns.items);
    text_buffer_deinit(&matcher->candidate);
}

static bool part_matches(struct matcher *matcher, struct span pattern, struct span text)
{
    return matcher->steps < MAX_MATCHING_STEPS && wildcard_matches(pattern, text, &matcher->steps);
}

// Considers only the patterns whose prefix is the first `length` bytes of the class.
static void keep_fitting_patterns(struct matcher *matcher, struct span owner, size_t length)
{
    matcher->steps += length / HASHED_BYTES_PER_STEP;
    uint32_t prefix = string_set_find(&matcher->prefixes, (struct span){owner.start, length});
    uint32_t number = prefix == NO_INDEX ? NO_INDEX : matcher->last_patterns.items[prefix];
    for (; number != NO_INDEX; number = matcher->patterns.items[number].previous)
        if (part_matches(matcher, matcher->patterns.items[number].parts.owner, owner))
            matcher->owner_patterns.items[matcher->owner_patterns.count++] = number;
}

static bool choose_owner(struct matcher *matcher, struct span owner, struct error *err)
{
    struct span last;
    if (!text_result(&matcher->last_owner, &last, err))
        return false;
    if (last.length && span_equals(owner, last.start))
        return true;
    text_clear(&matcher->last_owner);
    text_append(&matcher->last_owner, owner);
    matcher->owner_patterns.count = 0;
    for (size_t length = 0; length <= owner.length && length < MAX_PATTERN_BYTES; length++)
        if (matcher->is_prefix_length[length])
            keep_fitting_patterns(matcher, owner, length);
    return true;
}

static bool member_matches(struct matcher *matcher, const struct descriptor *pattern,
                           const struct descriptor *parts)
{
    if (!pattern->is_method || !parts->is_method)
        return pattern->is_method == parts->is_method;
    return part_matches(matcher, pattern->name, parts->name) &&
           (!parts->has_signature ||
            (part_matches(matcher, pattern->parameters, parts->parameters) &&
             part_matches(matcher, pattern->result, parts->result)));
}

// The patterns for the descriptor's class must have been chosen already.
static uint32_t match_one(struct matcher *matcher, struct span descriptor)
{
    struct descriptor parts = descriptor_split(descriptor);
    uint32_t bits = descriptor_bits_get(&matcher->exact, descriptor);
    matcher->steps += matcher->owner_patterns.count;
    for (size_t i = 0; i < matcher->owner_patterns.count; i++) {
        const struct pattern *pattern = &matcher->patterns.items[matcher->owner_patterns.items[i]];
        if (pattern->bits & ~bits && member_matches(matcher, &pattern->parts, &parts))
            bits |= pattern->bits;
    }
    return bits;
}

bool matcher_match(struct matcher *matcher, struct span descriptor, uint32_t *bits_out,
                   struct error *err)
{
    struct descriptor parts = descriptor_split(descriptor);
    if (!choose_owner(matcher, parts.owner, err))
        return false;
    *bits_out = match_one(matcher, descriptor);
    bool is_ambiguous = parts.is_method && memchr(parts.name.start, '|', parts.name.length);
    for (struct span names = parts.name;
         is_ambiguous && descriptor_next_candidate(&parts, &names, &matcher->candidate);) {
        struct span candidate;
        if (!text_result(&matcher->candidate, &candidate, err) ||
            !choose_owner(matcher, descriptor_split(candidate).owner, err))
            return false;
        *bits_out |= match_one(matcher, candidate);
    }
    return matcher->steps < MAX_MATCHING_STEPS ||
           error_set(
               err, ERROR_TOO_LARGE, "rules_too_complex",
               "Matching the rules with wildcards takes too long. Use fewer of them, or start "
               "each with its package.");
}
