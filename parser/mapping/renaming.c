#include "parser/mapping/renaming.h"

#include "parser/base/id_map.h"
#include "parser/base/text_buffer.h"
#include "parser/base/units.h"
#include "parser/mapping/excerpt.h"
#include "parser/model/categories.h"

#include <stdio.h>

enum { MAX_SHOWN_CANDIDATES = 4 };

// How well a candidate fits a method, worst first. Only those of the best fit are considered.
enum fit { FIT_NONE, FIT_NAME_ONLY, FIT_IF_NOT_INLINED, FIT_EXACT };

struct resolver {
    struct excerpt excerpt;
    struct text_buffer name;
    struct text_buffer signature;
    struct text_buffer scratch;
    struct renaming_counts *counts;
};

static void resolver_deinit(struct resolver *resolver)
{
    excerpt_deinit(&resolver->excerpt);
    text_buffer_deinit(&resolver->name);
    text_buffer_deinit(&resolver->signature);
    text_buffer_deinit(&resolver->scratch);
}

// False, with `*name` untouched, if the class is not listed.
static bool translate_class(const struct excerpt *excerpt, struct span *name)
{
    uint32_t number = string_set_find(&excerpt->classes, *name);
    if (number == NONE || excerpt->class_originals.items[number] == NONE)
        return false;
    *name = string_set_at(&excerpt->text, excerpt->class_originals.items[number]);
    return true;
}

static bool translate_signature(struct resolver *resolver, const char *signature, struct error *err)
{
    struct span before;
    struct span name;
    for (struct span rest = span_of(signature); next_descriptor_class(&rest, &before, &name);) {
        text_clear(&resolver->scratch);
        text_append_replacing(&resolver->scratch, name, '/', '.');
        if (!text_result(&resolver->scratch, &name, err))
            return false;
        translate_class(&resolver->excerpt, &name);
        text_append(&resolver->signature, before);
        text_append_replacing(&resolver->signature, name, '.', '/');
    }
    text_append(&resolver->signature, before);
    return true;
}

static const char *text_of(const struct excerpt *excerpt, uint32_t number)
{
    return string_set_at(&excerpt->text, number).start;
}

static enum fit fit_of(const struct excerpt *excerpt, const struct candidate *candidate,
                       const struct symbol *symbol, const char *translated_signature)
{
    enum fit agreeing = candidate->may_be_inlined ? FIT_IF_NOT_INLINED : FIT_EXACT;
    if (!*symbol->signature)
        return agreeing;
    if (candidate->residual != NONE)
        return strcmp(text_of(excerpt, candidate->residual), symbol->signature) == 0 ? agreeing
                                                                                     : FIT_NONE;
    if (strcmp(text_of(excerpt, candidate->signature), translated_signature) == 0)
        return agreeing;
    // Older R8 changes signatures without saying so. But beside a listed overload that kept its
    // name, this is just another one.
    bool kept_name =
        strcmp(strrchr(text_of(excerpt, candidate->name), '.'), strrchr(symbol->name, '.')) == 0;
    return kept_name || candidate->may_be_inlined ? FIT_NONE : FIT_NAME_ONLY;
}

// The candidates of the best fit, in the mapping's order, one for each name.
struct shortlist {
    enum fit fit;
    size_t count;
    bool has_more;
    bool has_overloads;
    const struct candidate *items[MAX_SHOWN_CANDIDATES];
};

static void shortlist_add(struct shortlist *list, const struct candidate *candidate)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i]->name == candidate->name) {
            list->has_overloads = true;
            return;
        }
    }
    list->has_more |= list->count == MAX_SHOWN_CANDIDATES;
    list->count = min_u64(list->count + 1, MAX_SHOWN_CANDIDATES);
    for (size_t i = list->count - 1; i; i--)
        list->items[i] = list->items[i - 1];
    list->items[0] = candidate;
}

static struct shortlist make_shortlist(const struct excerpt *excerpt, const struct symbol *symbol,
                                       const char *translated_signature)
{
    struct shortlist list = {.fit = FIT_NAME_ONLY};
    uint32_t method = string_set_find(&excerpt->methods, span_of(symbol->name));
    for (uint32_t i = excerpt->first_candidates.items[method]; i != NONE;
         i = excerpt->candidates.items[i].next) {
        enum fit fit = fit_of(excerpt, &excerpt->candidates.items[i], symbol, translated_signature);
        if (fit > list.fit)
            list = (struct shortlist){.fit = fit};
        if (fit == list.fit)
            shortlist_add(&list, &excerpt->candidates.items[i]);
    }
    return list;
}

static void take_shortlist(struct resolver *resolver, const struct shortlist *list,
                           const struct symbol *symbol)
{
    const struct excerpt *excerpt = &resolver->excerpt;
    text_append(&resolver->name, span_of(text_of(excerpt, list->items[0]->name)));
    for (size_t i = 1; i < list->count; i++) {
        text_append(&resolver->name, span_of("|"));
        text_append(&resolver->name,
                    span_of(strrchr(text_of(excerpt, list->items[i]->name), '.') + 1));
    }
    if (list->has_more)
        text_append(&resolver->name, span_of("|…"));
    if (list->count == 1 && !list->has_overloads && *symbol->signature) {
        text_clear(&resolver->signature);
        text_append(&resolver->signature, span_of(text_of(excerpt, list->items[0]->signature)));
    }
    struct renaming_counts *counts = resolver->counts;
    ++*(list->count > 1              ? &counts->ambiguous
        : list->fit == FIT_NAME_ONLY ? &counts->guessed
                                     : &counts->resolved);
}

static bool is_of_the_app(const struct symbol *method)
{
    enum category category = category_without_app(method->name, method->signature);
    return class_of_method(method->name).length &&
           (category == CATEGORY_OTHER || category == CATEGORY_ANDROIDX ||
            category == CATEGORY_KOTLIN);
}

// Leaves the result in the resolver's `name` and `signature`.
static bool resolve(struct resolver *resolver, const struct symbol *symbol, struct error *err)
{
    struct span owner = symbol->signature ? class_of_method(symbol->name) : span_of(symbol->name);
    struct span member = span_of(symbol->name + owner.length); // With its dot.
    bool is_native = symbol->signature && is_native_signature(symbol->signature);
    bool is_listed = !is_native && member.length != strlen(symbol->name) &&
                     translate_class(&resolver->excerpt, &owner);
    struct span signature;
    text_clear(&resolver->name);
    text_clear(&resolver->signature);
    if (is_native)
        text_append(&resolver->signature, span_of(symbol->signature));
    else if (symbol->signature && !translate_signature(resolver, symbol->signature, err))
        return false;
    if (!text_result(&resolver->signature, &signature, err))
        return false;

    struct shortlist list = {0};
    if (symbol->signature && is_listed)
        list = make_shortlist(&resolver->excerpt, symbol, signature.start);
    resolver->counts->methods += symbol->signature && (is_listed || is_of_the_app(symbol));
    if (list.count) {
        take_shortlist(resolver, &list, symbol);
        return true;
    }
    // A method that is not listed kept its name, which a shrinker's own short names never are.
    if (symbol->signature && is_listed)
        ++*(member.length <= strlen(".ab") ? &resolver->counts->unlisted
                                           : &resolver->counts->resolved);
    text_append(&resolver->name, owner);
    text_append(&resolver->name, member);
    return true;
}

static bool add_result(struct renaming *renaming, const struct text_buffer *buffer,
                       uint32_t *number_out, struct error *err)
{
    struct span text;
    return text_result(buffer, &text, err) &&
           (*number_out = string_set_add(&renaming->text, text, err)) != NONE;
}

static bool resolve_all(struct renaming *renaming, struct resolver *resolver,
                        const struct symbol *symbols, struct error *err)
{
    // The texts move while they grow, so the pointers are made last.
    CLEANUP(free_pointer) uint32_t(*numbers)[2] = allocate(renaming->count, sizeof *numbers, err);
    CLEANUP(id_map_deinit) struct id_map firsts = {0};
    if (!numbers || !id_map_init(&firsts, err))
        return false;
    for (uint32_t i = 0; i < renaming->count; i++) {
        if (!resolve(resolver, &symbols[i], err) ||
            !add_result(renaming, &resolver->name, &numbers[i][0], err) ||
            !add_result(renaming, &resolver->signature, &numbers[i][1], err))
            return false;
        const uint32_t *first =
            id_map_at(&firsts, (uint64_t)numbers[i][0] << 32 | numbers[i][1], i, err);
        if (!first)
            return false;
        renaming->same_as[i] = *first;
    }
    for (size_t i = 0; i < renaming->count; i++) {
        renaming->symbols[i].name = string_set_at(&renaming->text, numbers[i][0]).start;
        if (symbols[i].signature)
            renaming->symbols[i].signature = string_set_at(&renaming->text, numbers[i][1]).start;
    }
    return true;
}

struct renaming *renaming_create(struct input mapping, uint64_t max_unpacked_bytes,
                                 const struct symbol *symbols, size_t count, struct error *err)
{
    struct renaming *renaming = allocate(1, sizeof *renaming, err);
    if (!renaming)
        return NULL;
    renaming->count = count;
    renaming->symbols = allocate(count, sizeof *renaming->symbols, err);
    renaming->same_as = allocate(count, sizeof *renaming->same_as, err);
    CLEANUP(resolver_deinit) struct resolver resolver = {.counts = &renaming->counts};
    if (renaming->symbols && renaming->same_as && string_set_init(&renaming->text, err) &&
        excerpt_init(&resolver.excerpt, mapping, max_unpacked_bytes, symbols, count, err) &&
        resolve_all(renaming, &resolver, symbols, err))
        return renaming;
    renaming_destroy(renaming);
    return NULL;
}

void renaming_destroy(struct renaming *renaming)
{
    if (!renaming)
        return;
    free(renaming->symbols);
    free(renaming->same_as);
    string_set_deinit(&renaming->text);
    free(renaming);
}

static struct described_warning make_warning(const char *code, uint64_t count, uint64_t whole,
                                             const char *advice)
{
    struct described_warning warning = {.code = code, .count = count};
    (void)snprintf(warning.message, sizeof warning.message, "For %s of %s methods, %s",
                   format_count(count).text, format_count(whole).text, advice);
    return warning;
}

size_t renaming_warnings(const struct renaming *renaming,
                         struct described_warning warnings_out[MAX_RENAMING_WARNINGS])
{
    // Another build's mapping lists many of the same short class names, but with other methods.
    const struct renaming_counts *counts = &renaming->counts;
    uint64_t fitting = counts->resolved + counts->ambiguous;
    uint64_t misfits = counts->guessed + counts->unlisted;
    size_t count = 0;
    if (fitting * 2 < counts->methods || misfits * 4 > fitting)
        warnings_out[count++] =
            make_warning("mapping_mismatch", counts->methods - fitting, counts->methods,
                         "the mapping has no entry that fits. It looks like another build's, so "
                         "even the names that it gives may be wrong.");
    if (counts->guessed)
        warnings_out[count++] = make_warning(
            "mapping_guessed", counts->guessed, counts->methods,
            "the mapping's only candidate has another signature, and was taken all the same.");
    if (counts->ambiguous)
        warnings_out[count++] = make_warning(
            "mapping_ambiguous", counts->ambiguous, counts->methods,
            "the mapping has several candidates, which are shown with | between them.");
    return count;
}
