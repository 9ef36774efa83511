#include "parser/mapping/renaming.h"

#include "parser/base/cancel.h"
#include "parser/base/id_map.h"
#include "parser/base/text_buffer.h"
#include "parser/base/units.h"
#include "parser/mapping/excerpt.h"
#include "parser/model/categories.h"

enum { MAX_SHOWN_CANDIDATES = 4 };

// How well a candidate fits a method, worst first. Only those of the best fit are considered.
enum fit { FIT_NONE, FIT_NAME_ONLY, FIT_IF_NOT_INLINED, FIT_EXACT };

struct resolver {
    const struct excerpt *excerpt;
    struct text_buffer name;
    struct text_buffer signature;
    struct text_buffer source_file;
    struct text_buffer scratch;
    struct renaming_counts *counts;
};

static void resolver_deinit(struct resolver *resolver)
{
    text_buffer_deinit(&resolver->name);
    text_buffer_deinit(&resolver->signature);
    text_buffer_deinit(&resolver->source_file);
    text_buffer_deinit(&resolver->scratch);
}

// False, with `*name` untouched, if the class is not listed.
static bool translate_class(const struct excerpt *excerpt, struct span *name)
{
    uint32_t number = string_set_find(&excerpt->classes, *name);
    if (number == NO_INDEX || excerpt->class_originals.items[number] == NO_INDEX)
        return false;
    *name = string_set_at(&excerpt->text, excerpt->class_originals.items[number]);
    return true;
}

static bool translate_signature(struct resolver *resolver, const char *signature, struct error *err)
{
    struct span before;
    struct span name;
    for (struct span rest = span_of(signature); descriptor_next_class(&rest, &before, &name);) {
        text_clear(&resolver->scratch);
        text_append_replacing(&resolver->scratch, name, '/', '.');
        if (!text_result(&resolver->scratch, &name, err))
            return false;
        translate_class(resolver->excerpt, &name);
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
    if (candidate->residual != NO_INDEX)
        return strcmp(text_of(excerpt, candidate->residual), symbol->signature) == 0 ? agreeing
                                                                                     : FIT_NONE;
    if (strcmp(text_of(excerpt, candidate->listed.signature), translated_signature) == 0)
        return agreeing;
    // Older R8 changes signatures without saying so, so the name alone is a weak match. But if the
    // candidate was not renamed, the symbol is more likely an unlisted overload of it.
    bool kept_name = strcmp(strrchr(text_of(excerpt, candidate->listed.name), '.'),
                            strrchr(symbol->name, '.')) == 0;
    return kept_name || candidate->may_be_inlined ? FIT_NONE : FIT_NAME_ONLY;
}

// The candidates of the best fit, in the mapping's order, one for each name.
struct shortlist {
    enum fit fit;
    size_t count;
    bool has_more;
    bool has_overloads;
    struct listed_method items[MAX_SHOWN_CANDIDATES];
};

static void shortlist_add(struct shortlist *list, struct listed_method candidate)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].name == candidate.name) {
            list->has_overloads |= list->items[i].signature != candidate.signature;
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
    for (uint32_t i = method == NO_INDEX ? NO_INDEX : excerpt->first_candidates.items[method];
         i != NO_INDEX; i = excerpt->candidates.items[i].next) {
        enum fit fit = fit_of(excerpt, &excerpt->candidates.items[i], symbol, translated_signature);
        if (fit > list.fit)
            list = (struct shortlist){.fit = fit};
        if (fit == list.fit)
            shortlist_add(&list, candidate_original(&excerpt->candidates.items[i]));
    }
    return list;
}

static bool is_of_one_class(const struct excerpt *excerpt, const struct shortlist *list)
{
    struct span first = class_of_method(text_of(excerpt, list->items[0].name));
    for (size_t i = 1; i < list->count; i++)
        if (!spans_equal(class_of_method(text_of(excerpt, list->items[i].name)), first))
            return false;
    return true;
}

static void take_shortlist(struct resolver *resolver, const struct shortlist *list,
                           const struct symbol *symbol)
{
    const struct excerpt *excerpt = resolver->excerpt;
    bool omits_class = is_of_one_class(excerpt, list);
    for (size_t i = 0; i < list->count; i++) {
        const char *name = text_of(excerpt, list->items[i].name);
        text_append(&resolver->name, span_of(i ? "|" : ""));
        text_append(&resolver->name, span_of(i && omits_class ? strrchr(name, '.') + 1 : name));
    }
    if (list->has_more)
        text_append(&resolver->name, span_of("|…"));
    if (list->count == 1 && !list->has_overloads && *symbol->signature) {
        text_clear(&resolver->signature);
        text_append(&resolver->signature, span_of(text_of(excerpt, list->items[0].signature)));
    }
    struct renaming_counts *counts = resolver->counts;
    ++*(list->count > 1              ? &counts->ambiguous
        : list->fit == FIT_NAME_ONLY ? &counts->guessed
                                     : &counts->resolved);
}

// Whether the app's mapping would have to list the method's class. R8 may leave out a class that it
// did not rename, and some well-known SDKs are published with minified names.
static bool needs_listing(const struct symbol *method)
{
    enum category category = category_without_app(method->name, method->signature);
    if ((category != CATEGORY_OTHER && category != CATEGORY_ANDROIDX &&
         category != CATEGORY_KOTLIN) ||
        is_well_known_library(method->name))
        return false;
    struct span owner = class_of_method(method->name);
    const char *dot = memrchr(owner.start, '.', owner.length);
    struct span rest = span_after(owner, dot ? (size_t)(dot + 1 - owner.start) : 0);
    while (rest.length)
        if (is_minified_name(span_split(&rest, '$')))
            return true;
    return false;
}

// Leaves the result in the resolver's `name` and `signature`.
static bool resolve(struct resolver *resolver, const struct symbol *symbol, struct error *err)
{
    struct span owner = symbol->signature ? class_of_method(symbol->name) : span_of(symbol->name);
    struct span member = span_of(symbol->name + owner.length); // With its dot.
    bool is_native = symbol->signature && is_native_signature(symbol->signature);
    bool is_listed = !is_native && member.length != strlen(symbol->name) &&
                     translate_class(resolver->excerpt, &owner);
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
        list = make_shortlist(resolver->excerpt, symbol, signature.start);
    resolver->counts->methods += symbol->signature && (is_listed || needs_listing(symbol));
    if (list.count) {
        take_shortlist(resolver, &list, symbol);
        return true;
    }
    // A method that is not listed kept its name. If that name is minified, the mapping does not
    // fit.
    if (symbol->signature && is_listed)
        ++*(member.length <= strlen(".ab") ? &resolver->counts->unlisted
                                           : &resolver->counts->resolved);
    text_append(&resolver->name, owner);
    text_append(&resolver->name, member);
    return true;
}

// Leaves the file of the method that resolve() found in the resolver's `source_file`.
static bool resolve_source_file(struct resolver *resolver, const struct symbol *symbol,
                                struct error *err)
{
    struct span name;
    text_clear(&resolver->source_file);
    if (!text_result(&resolver->name, &name, err))
        return false;
    const char *bar = strchr(name.start, '|');
    const bool has_one_class = !bar || !strchr(bar, '.');
    if (!symbol->signature || !has_one_class)
        return true;
    const struct source_files *files = &resolver->excerpt->source_files;
    const struct span owner = class_of_method(name.start);
    const struct span stated = source_files_find(files, owner);
    text_append(&resolver->source_file, stated);

    // What the trace says of its class is of no use for a method that R8 moved there.
    struct span recorded_owner = class_of_method(symbol->name);
    const bool is_listed = translate_class(resolver->excerpt, &recorded_owner);
    if (stated.length || !spans_equal(owner, recorded_owner))
        return true;
    if (symbol->source_file)
        text_append(&resolver->source_file, span_of(symbol->source_file));
    else if (is_listed)
        source_files_append_implied(files, owner, &resolver->source_file);
    return true;
}

static bool add_result(struct renaming *renaming, const struct text_buffer *buffer,
                       uint32_t *number_out, struct error *err)
{
    struct span text;
    return text_result(buffer, &text, err) &&
           (*number_out = string_set_add(&renaming->text, text, err)) != NO_INDEX;
}

static bool resolve_all(struct renaming *renaming, struct resolver *resolver,
                        const struct symbol *symbols, struct error *err)
{
    // The texts move while they grow, so the pointers are made last.
    CLEANUP(free_pointer) uint32_t(*numbers)[3] = allocate(renaming->count, sizeof *numbers, err);
    CLEANUP(id_map_deinit) struct id_map firsts = {0};
    if (!numbers)
        return false;
    for (uint32_t i = 0; i < renaming->count; i++) {
        if (!cancel_check_step(i, err) || !resolve(resolver, &symbols[i], err) ||
            !add_result(renaming, &resolver->name, &numbers[i][0], err) ||
            !add_result(renaming, &resolver->signature, &numbers[i][1], err) ||
            !resolve_source_file(resolver, &symbols[i], err) ||
            !add_result(renaming, &resolver->source_file, &numbers[i][2], err))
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
        const struct span source_file = string_set_at(&renaming->text, numbers[i][2]);
        renaming->symbols[i].source_file = source_file.length ? source_file.start : NULL;
    }
    return true;
}

struct renaming *renaming_create_from(struct mapping_source mapping, const struct symbol *symbols,
                                      size_t count, struct error *err)
{
    struct renaming *renaming = allocate(1, sizeof *renaming, err);
    if (!renaming)
        return NULL;
    renaming->count = count;
    renaming->symbols = allocate(count, sizeof *renaming->symbols, err);
    renaming->same_as = allocate(count, sizeof *renaming->same_as, err);
    CLEANUP(excerpt_deinit) struct excerpt own = {0};
    CLEANUP(resolver_deinit)
    struct resolver resolver = {mapping.whole ? mapping.whole : &own, .counts = &renaming->counts};
    if (renaming->symbols && renaming->same_as &&
        (mapping.whole ||
         excerpt_init(&own, mapping.input, mapping.max_unpacked_bytes, symbols, count, err)) &&
        resolve_all(renaming, &resolver, symbols, err))
        return renaming;
    renaming_destroy(renaming);
    return NULL;
}

struct renaming *renaming_create(struct input mapping, uint64_t max_unpacked_bytes,
                                 const struct symbol *symbols, size_t count, struct error *err)
{
    return renaming_create_from((struct mapping_source){mapping, max_unpacked_bytes, NULL}, symbols,
                                count, err);
}

void renaming_destroy(struct renaming *renaming)
{
    if (!renaming)
        return;
    free(renaming->symbols);
    free(renaming->same_as);
    string_set_deinit(&renaming->text);
    string_set_deinit(&renaming->mentioned[0]);
    string_set_deinit(&renaming->mentioned[1]);
    string_set_deinit(&renaming->sections);
    free(renaming);
}

static void warn(struct warning_list *warnings, const char *code, uint64_t count, uint64_t whole,
                 const char *advice)
{
    warning_list_add(warnings, code, count, "For %s of %s methods, %s", format_count(count).text,
                     format_count(whole).text, advice);
}

struct warning_list renaming_warnings(const struct renaming *renaming)
{
    struct warning_list warnings = {0};
    if (!renaming)
        return warnings;
    // Another build's mapping lists many of the same short class names, but with other methods.
    const struct renaming_counts *counts = &renaming->counts;
    uint64_t fitting = counts->resolved + counts->ambiguous;
    uint64_t misfits = counts->guessed + counts->unlisted;
    if (fitting * 2 < counts->methods || misfits * 4 > fitting)
        warn(&warnings, "mapping_mismatch", counts->methods - fitting, counts->methods,
             "the mapping has no entry that fits. It looks like another build's, so "
             "even the names that it gives may be wrong.");
    if (counts->guessed)
        warn(&warnings, "mapping_guessed", counts->guessed, counts->methods,
             "the mapping's only candidate has another signature, and was taken all the same.");
    if (counts->ambiguous)
        warn(&warnings, "mapping_ambiguous", counts->ambiguous, counts->methods,
             "the mapping has several candidates, which are shown with | between them.");
    return warnings;
}
