#include "parser/mapping/excerpt.h"

#include "parser/base/cancel.h"
#include "parser/base/text_buffer.h"
#include "parser/mapping/mapping_lines.h"

// Shrinkers give one name to many overloads, but no real mapping comes near this limit.
enum { MAX_CANDIDATES_PER_NAME = 5000, MAX_EXCERPT_BYTES = 1 << 30 };

// The last method line. It waits for the next line, which shows whether it was inlined.
struct pending_line {
    uint32_t method; // NO_INDEX if none is pending.
    struct candidate candidate;
    struct text_buffer range;
    bool looks_inlined;
};

struct collector {
    struct excerpt *excerpt;
    bool wants_all;
    struct text_buffer scratch;
    uint32_t class_number; // Of the class being read; NO_INDEX if it is not wanted.
    bool has_members; // That class has had a member, so later comments are not about the class.
    bool is_class_synthesized;
    struct pending_line pending;
    struct error *err;
};

static void collector_deinit(struct collector *collector)
{
    text_buffer_deinit(&collector->scratch);
    text_buffer_deinit(&collector->pending.range);
}

bool descriptor_next_class(struct span *rest, struct span *before_out, struct span *class_out)
{
    const char *letter = memchr(rest->start, 'L', rest->length);
    const char *end =
        letter ? memchr(letter, ';', rest->length - (size_t)(letter - rest->start)) : NULL;
    *before_out = *rest;
    if (!end)
        return false;
    before_out->length = (size_t)(letter + 1 - rest->start);
    *class_out = (struct span){letter + 1, (size_t)(end - letter - 1)};
    *rest = span_after(*rest, (size_t)(end - rest->start));
    return true;
}

// Adds the scratch text to `set`, and empties it.
static bool intern(struct collector *collector, struct string_set *set, uint32_t *number_out)
{
    struct span text;
    if (!text_result(&collector->scratch, &text, collector->err))
        return false;
    *number_out = string_set_add(set, text, collector->err);
    text_clear(&collector->scratch);
    return *number_out != NO_INDEX &&
           (set->bytes.count <= MAX_EXCERPT_BYTES ||
            error_set(collector->err, ERROR_TOO_LARGE, "mapping_too_complex",
                      "The mapping has more than 1 GiB of names for these methods."));
}

static bool want_class(struct collector *collector, struct span name)
{
    struct excerpt *excerpt = collector->excerpt;
    uint32_t number;
    text_append_replacing(&collector->scratch, name, '/', '.');
    return intern(collector, &excerpt->classes, &number) &&
           (number < excerpt->class_originals.count ||
            array_push(&excerpt->class_originals, collector->err, NO_INDEX));
}

// NO_INDEX on failure.
static uint32_t want_method(struct collector *collector, struct span name)
{
    struct excerpt *excerpt = collector->excerpt;
    uint32_t number = string_set_add(&excerpt->methods, name, collector->err);
    return number != excerpt->first_candidates.count ||
                   array_push(&excerpt->first_candidates, collector->err, NO_INDEX)
               ? number
               : NO_INDEX;
}

static bool want_symbol(struct collector *collector, const struct symbol *symbol)
{
    if (!symbol->signature)
        return want_class(collector, span_of(symbol->name));
    if (want_method(collector, span_of(symbol->name)) == NO_INDEX ||
        !want_class(collector, class_of_method(symbol->name)))
        return false;
    struct span before;
    struct span name;
    for (struct span rest = span_of(symbol->signature);
         descriptor_next_class(&rest, &before, &name);)
        if (!want_class(collector, name))
            return false;
    return true;
}

// Adds `name`, in the original of the class being read, to the excerpt's text.
static bool intern_member(struct collector *collector, struct span name, uint32_t *number_out)
{
    struct excerpt *excerpt = collector->excerpt;
    text_append(
        &collector->scratch,
        string_set_at(&excerpt->text, excerpt->class_originals.items[collector->class_number]));
    text_append(&collector->scratch, span_of("."));
    text_append(&collector->scratch, name);
    return intern(collector, &excerpt->text, number_out);
}

static bool describe_candidate(struct collector *collector, const struct method_line *line,
                               struct candidate *candidate_out)
{
    struct excerpt *excerpt = collector->excerpt;
    *candidate_out = (struct candidate){.residual = NO_INDEX};
    append_method_descriptor(&collector->scratch, line->arguments, line->result);
    if (!intern(collector, &excerpt->text, &candidate_out->listed.signature))
        return false;
    if (!memchr(line->name.start, '.', line->name.length))
        return intern_member(collector, line->name, &candidate_out->listed.name);
    text_append(&collector->scratch, line->name);
    return intern(collector, &excerpt->text, &candidate_out->listed.name);
}

static bool is_same_method(struct listed_method a, struct listed_method b)
{
    return a.name == b.name && a.signature == b.signature;
}

// Only the first line of a synthesized method has the comment that says so, and not every line of a
// wrapper has the wrapped method before it. This gives `*candidate` what its other lines have told.
static bool complete_synthesized(struct collector *collector, uint32_t first,
                                 struct candidate *candidate)
{
    const struct excerpt *excerpt = collector->excerpt;
    for (uint32_t i = first; i != NO_INDEX; i = excerpt->candidates.items[i].next) {
        const struct candidate *known = &excerpt->candidates.items[i];
        if (is_same_method(known->listed, candidate->listed) && known->is_synthesized) {
            candidate->is_synthesized = true;
            candidate->residual =
                candidate->residual == NO_INDEX ? known->residual : candidate->residual;
        }
    }
    if (!candidate->is_synthesized || candidate->wraps_method)
        return true;
    const char *listed_name = string_set_at(&excerpt->text, candidate->listed.name).start;
    candidate->stand_in.signature = candidate->listed.signature;
    return intern_member(collector, span_of(strrchr(listed_name, '.') + 1),
                         &candidate->stand_in.name);
}

// Merges a line into a candidate from earlier lines. Returns false if it is another method's line.
static bool merge_candidate(struct candidate *known, const struct candidate *line)
{
    bool shrunk_apart = known->residual != NO_INDEX && line->residual != NO_INDEX &&
                        known->residual != line->residual;
    // R8 merges methods of different classes into one wrapper, which then stands for each of them.
    bool wraps_another = line->is_synthesized && known->wraps_method && line->wraps_method &&
                         !is_same_method(known->stand_in, line->stand_in);
    if (!is_same_method(known->listed, line->listed) || shrunk_apart || wraps_another)
        return false;
    known->residual = line->residual == NO_INDEX ? known->residual : line->residual;
    known->may_be_inlined &= line->may_be_inlined;
    if (line->is_synthesized && !known->wraps_method) {
        known->stand_in = line->stand_in;
        known->wraps_method = line->wraps_method;
    }
    known->is_synthesized |= line->is_synthesized;
    return true;
}

// A method has a line for each of its ranges, and becomes one candidate.
static bool add_pending_line(struct collector *collector)
{
    struct excerpt *excerpt = collector->excerpt;
    struct candidate candidate = collector->pending.candidate;
    if (collector->pending.method == NO_INDEX)
        return true;
    uint32_t *first = &excerpt->first_candidates.items[collector->pending.method];
    collector->pending.method = NO_INDEX;
    if (!complete_synthesized(collector, *first, &candidate))
        return false;
    size_t count = 0;
    for (uint32_t i = *first; i != NO_INDEX; i = excerpt->candidates.items[i].next, count++)
        if (merge_candidate(&excerpt->candidates.items[i], &candidate))
            return true;
    if (count == MAX_CANDIDATES_PER_NAME)
        return error_set(collector->err, ERROR_TOO_LARGE, "mapping_too_complex",
                         "The mapping gives one name to more than %d methods of a class.",
                         MAX_CANDIDATES_PER_NAME);
    candidate.next = *first;
    *first = (uint32_t)excerpt->candidates.count;
    return array_push(&excerpt->candidates, collector->err, candidate);
}

static bool find_wanted_method(struct collector *collector, struct span new_name,
                               uint32_t *method_out)
{
    struct span name;
    text_append(&collector->scratch,
                string_set_at(&collector->excerpt->classes, collector->class_number));
    text_append(&collector->scratch, span_of("."));
    text_append(&collector->scratch, new_name);
    if (!text_result(&collector->scratch, &name, collector->err))
        return false;
    *method_out = collector->wants_all ? want_method(collector, name)
                                       : string_set_find(&collector->excerpt->methods, name);
    text_clear(&collector->scratch);
    return *method_out != NO_INDEX || !collector->wants_all;
}

// Lines in a row with one range and one new name are an inlining chain, of which only the last
// exists. ProGuard can also give two overloads one range; such lines have neither original line
// numbers nor a class.
static bool take_member(struct collector *collector, const struct mapping_line *line)
{
    struct pending_line *pending = &collector->pending;
    struct method_line parts;
    struct span pending_range;
    uint32_t method = NO_INDEX;
    if (!text_result(&pending->range, &pending_range, collector->err) ||
        (method_line_parse(line->original, &parts) &&
         !find_wanted_method(collector, line->renamed, &method)))
        return false;
    bool continues_chain = method != NO_INDEX && method == pending->method && parts.range.length &&
                           span_equals(parts.range, pending_range.start);
    struct candidate inlined = pending->candidate;
    if (continues_chain) {
        pending->candidate.may_be_inlined = true;
        pending->method = pending->looks_inlined ? NO_INDEX : method;
    }
    if (!add_pending_line(collector))
        return false;
    if (method == NO_INDEX)
        return true;
    pending->method = method;
    pending->looks_inlined =
        parts.has_original_lines || memchr(parts.name.start, '.', parts.name.length);
    text_clear(&pending->range);
    text_append(&pending->range, parts.range);
    if (!describe_candidate(collector, &parts, &pending->candidate))
        return false;
    // In a synthesized class, such as a lambda's, a method keeps its own name.
    pending->candidate.wraps_method = continues_chain && !collector->is_class_synthesized &&
                                      (!inlined.is_synthesized || inlined.wraps_method);
    pending->candidate.stand_in = candidate_original(&inlined);
    return true;
}

static bool take_comment(struct collector *collector, struct span comment)
{
    if (!collector->has_members &&
        !source_files_take_comment(&collector->excerpt->source_files, comment, collector->err))
        return false;
    if (collector->class_number != NO_INDEX && !collector->has_members)
        collector->is_class_synthesized |= comment_says_synthesized(comment);
    if (collector->pending.method == NO_INDEX)
        return true;
    struct candidate *candidate = &collector->pending.candidate;
    candidate->is_synthesized |= comment_says_synthesized(comment);
    struct span residual = comment_residual_signature(comment);
    text_append(&collector->scratch, residual);
    return !residual.length || intern(collector, &collector->excerpt->text, &candidate->residual);
}

static bool take_line(struct collector *collector, const struct mapping_line *line)
{
    struct excerpt *excerpt = collector->excerpt;
    if (line->kind == LINE_COMMENT)
        return take_comment(collector, line->original);
    collector->has_members = line->kind == LINE_MEMBER;
    if (line->kind == LINE_MEMBER)
        return collector->class_number == NO_INDEX || take_member(collector, line);
    collector->is_class_synthesized = false;
    source_files_begin_class(&excerpt->source_files, line->original);
    if (!add_pending_line(collector) ||
        (collector->wants_all && line->kind == LINE_CLASS && !want_class(collector, line->renamed)))
        return false;
    collector->class_number =
        line->kind == LINE_CLASS ? string_set_find(&excerpt->classes, line->renamed) : NO_INDEX;
    if (collector->class_number == NO_INDEX)
        return true;
    text_append(&collector->scratch, line->original);
    return intern(collector, &excerpt->text,
                  &excerpt->class_originals.items[collector->class_number]);
}

static bool collect(struct collector *collector, struct input mapping, uint64_t max_unpacked_bytes)
{
    collector->class_number = collector->pending.method = NO_INDEX;
    CLEANUP(mapping_lines_deinit) struct mapping_lines lines = {0};
    if (!mapping_lines_init(&lines, mapping, max_unpacked_bytes, collector->err))
        return false;
    struct mapping_line line;
    do {
        if (!mapping_lines_next(&lines, &line, collector->err) || !take_line(collector, &line))
            return false;
    } while (line.kind != LINE_END_OF_FILE);
    return true;
}

bool excerpt_init(struct excerpt *excerpt, struct input mapping, uint64_t max_unpacked_bytes,
                  const struct symbol *symbols, size_t count, struct error *err)
{
    *excerpt = (struct excerpt){0};
    CLEANUP(collector_deinit) struct collector collector = {.excerpt = excerpt, .err = err};
    for (size_t i = 0; i < count; i++)
        if (!cancel_check_step(i, err) || !want_symbol(&collector, &symbols[i]))
            return false;
    return collect(&collector, mapping, max_unpacked_bytes);
}

bool excerpt_init_whole(struct excerpt *excerpt, struct input mapping, uint64_t max_unpacked_bytes,
                        struct error *err)
{
    *excerpt = (struct excerpt){0};
    CLEANUP(collector_deinit)
    struct collector collector = {.excerpt = excerpt, .wants_all = true, .err = err};
    return collect(&collector, mapping, max_unpacked_bytes);
}

void excerpt_deinit(struct excerpt *excerpt)
{
    string_set_deinit(&excerpt->classes);
    string_set_deinit(&excerpt->methods);
    string_set_deinit(&excerpt->text);
    source_files_deinit(&excerpt->source_files);
    free(excerpt->class_originals.items);
    free(excerpt->first_candidates.items);
    free(excerpt->candidates.items);
}
