// Writes rules in the syntax of a baseline-prof.txt.
#include "parser/write/profile_reports.h"

// A method that a mapping leaves several names gets a rule for each, and one without a signature
// gets a rule for all its overloads.
static bool write_rule(struct writer *out, uint32_t flags, struct span descriptor,
                       struct text_buffer *scratch, struct error *err)
{
    struct descriptor parts = descriptor_split(descriptor);
    if (!parts.is_method) {
        write_terminal_text(out, descriptor.start);
        write_char(out, '\n');
        return true;
    }
    for (struct span names = parts.name; descriptor_next_candidate(&parts, &names, scratch);) {
        struct span candidate;
        if (!text_result(scratch, &candidate, err))
            return false;
        for (size_t i = 0; i < RULE_FLAG_COUNT; i++)
            if (flags >> i & 1)
                write_char(out, "HSP"[i]);
        write_terminal_text(out, candidate.start);
        write_unescaped(out, parts.has_signature ? "\n" : "(**)**\n");
    }
    return true;
}

bool write_listing_rules(const struct listing *listing, bool with_original_names,
                         struct writer *out, struct error *err)
{
    if (!listing_check_named(listing, err))
        return false;
    CLEANUP(text_buffer_deinit) struct text_buffer scratch = {0};
    for (size_t i = 0; i < listing->items.count && !writer_failed(out); i++) {
        struct listed item = listing->items.items[i];
        struct span name = with_original_names ? names_original_name(&listing->names, item.name)
                                               : names_dex_name(&listing->names, item.name);
        if ((!item.is_method || item.flags & RULE_FLAGS) &&
            !write_rule(out, item.flags, name, &scratch, err))
            return false;
    }
    return true;
}

bool write_missing_rules(const struct coverage *coverage, struct writer *out, struct error *err)
{
    if (!coverage_check_names(coverage, err))
        return false;
    // The file that this is appended to may lack its last line break.
    if (coverage->totals[COVERAGE_MISSING].methods)
        write_unescaped(out, "\n# Methods that a trace ran, the costliest first.\n");
    CLEANUP(text_buffer_deinit) struct text_buffer buffer = {0};
    CLEANUP(text_buffer_deinit) struct text_buffer scratch = {0};
    for (size_t i = 0; i < coverage->methods.count && !writer_failed(out); i++) {
        const struct executed_method *method = &coverage->methods.items[i];
        if (method->status != COVERAGE_MISSING)
            continue;
        struct span descriptor;
        text_clear(&buffer);
        descriptor_append(&buffer, (struct symbol){frame_plain_name(method->frame),
                                                   method->frame->signature, NULL});
        if (!text_result(&buffer, &descriptor, err) ||
            !write_rule(out, RULE_FLAGS, descriptor, &scratch, err))
            return false;
    }
    return true;
}
