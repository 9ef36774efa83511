#include "parser/mapping/excerpt.h"

#include "parser/base/text_buffer.h"
#include "parser/mapping/mapping_lines.h"

// Shrinkers give one name to many overloads, but not to this many.
enum { MAX_CANDIDATES_PER_NAME = 5000, MAX_EXCERPT_BYTES = 1 << 30 };

// The last method line, until the next line tells whether it was inlined into that one.
struct held_line {
    uint32_t method; // NONE if none is held.
    struct candidate candidate;
    struct text_buffer range;
    bool looks_inlined;
};

struct collector {
    struct excerpt *excerpt;
    struct text_buffer scratch;
    uint32_t class_number; // Of the class being read; NONE if it is not wanted.
    struct held_line held;
    struct error *err;
};

static void collector_deinit(struct collector *collector)
{
    text_buffer_deinit(&collector->scratch);
    text_buffer_deinit(&collector->held.range);
}

struct span class_of_method(const char *name)
{
    const char *dot = strrchr(name, '.');
    return (struct span){name, dot ? (size_t)(dot - name) : 0};
}

bool next_descriptor_class(struct span *rest, struct span *before_out, struct span *class_out)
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
    return *number_out != NONE &&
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
            array_push(&excerpt->class_originals, collector->err, NONE));
}

static bool want_symbol(struct collector *collector, const struct symbol *symbol)
{
    struct excerpt *excerpt = collector->excerpt;
    if (!symbol->signature)
        return want_class(collector, span_of(symbol->name));
    uint32_t number = string_set_add(&excerpt->methods, span_of(symbol->name), collector->err);
    if (number == NONE || !want_class(collector, class_of_method(symbol->name)) ||
        (number == excerpt->first_candidates.count &&
         !array_push(&excerpt->first_candidates, collector->err, NONE)))
        return false;
    struct span before;
    struct span name;
    for (struct span rest = span_of(symbol->signature);
         next_descriptor_class(&rest, &before, &name);)
        if (!want_class(collector, name))
            return false;
    return true;
}

// Appends the descriptor of a type in Java's spelling, such as "int[]".
static void append_type(struct text_buffer *buffer, struct span type)
{
    static const char *const primitives[] = {"Vvoid", "Zboolean", "Bbyte",  "Sshort", "Cchar",
                                             "Iint",  "Jlong",    "Ffloat", "Ddouble"};
    for (type = span_trim(type); type.length >= 2 && type.start[type.length - 1] == ']';
         type.length -= 2)
        text_append(buffer, span_of("["));
    for (size_t i = 0; i < COUNT_OF(primitives); i++) {
        if (span_equals(type, primitives[i] + 1)) {
            text_append(buffer, (struct span){primitives[i], 1});
            return;
        }
    }
    text_append(buffer, span_of("L"));
    text_append_replacing(buffer, type, '.', '/');
    text_append(buffer, span_of(";"));
}

static bool describe_candidate(struct collector *collector, const struct method_line *line,
                               struct candidate *candidate_out)
{
    struct excerpt *excerpt = collector->excerpt;
    struct text_buffer *scratch = &collector->scratch;
    *candidate_out = (struct candidate){.residual = NONE};
    if (!memchr(line->name.start, '.', line->name.length)) {
        text_append(
            scratch,
            string_set_at(&excerpt->text, excerpt->class_originals.items[collector->class_number]));
        text_append(scratch, span_of("."));
    }
    text_append(scratch, line->name);
    if (!intern(collector, &excerpt->text, &candidate_out->name))
        return false;
    text_append(scratch, span_of("("));
    for (struct span rest = span_trim(line->arguments); rest.length;)
        append_type(scratch, span_split(&rest, ','));
    text_append(scratch, span_of(")"));
    append_type(scratch, line->result);
    return intern(collector, &excerpt->text, &candidate_out->signature);
}

// A method has a line for each of its ranges, and becomes one candidate.
static bool keep_held_line(struct collector *collector)
{
    struct excerpt *excerpt = collector->excerpt;
    struct candidate candidate = collector->held.candidate;
    if (collector->held.method == NONE)
        return true;
    uint32_t *first = &excerpt->first_candidates.items[collector->held.method];
    collector->held.method = NONE;
    size_t count = 0;
    for (uint32_t i = *first; i != NONE; i = excerpt->candidates.items[i].next, count++) {
        struct candidate *known = &excerpt->candidates.items[i];
        bool shrunk_apart = known->residual != NONE && candidate.residual != NONE &&
                            known->residual != candidate.residual;
        if (known->name == candidate.name && known->signature == candidate.signature &&
            !shrunk_apart) {
            known->residual = candidate.residual == NONE ? known->residual : candidate.residual;
            known->may_be_inlined &= candidate.may_be_inlined;
            return true;
        }
    }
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
    *method_out = string_set_find(&collector->excerpt->methods, name);
    text_clear(&collector->scratch);
    return true;
}

// Lines in a row with one range and one new name are an inlining chain, of which only the last
// exists. ProGuard can also give two overloads one range; those lines lack an inlined one's marks.
static bool take_member(struct collector *collector, const struct mapping_line *line)
{
    struct held_line *held = &collector->held;
    struct method_line parts;
    struct span held_range;
    uint32_t method = NONE;
    if (!text_result(&held->range, &held_range, collector->err) ||
        (parse_method_line(line->original, &parts) &&
         !find_wanted_method(collector, line->renamed, &method)))
        return false;
    if (method != NONE && method == held->method && parts.range.length &&
        span_equals(parts.range, held_range.start)) {
        held->candidate.may_be_inlined = true;
        held->method = held->looks_inlined ? NONE : method;
    }
    if (!keep_held_line(collector))
        return false;
    if (method == NONE)
        return true;
    held->method = method;
    held->looks_inlined =
        parts.has_original_lines || memchr(parts.name.start, '.', parts.name.length);
    text_clear(&held->range);
    text_append(&held->range, parts.range);
    return describe_candidate(collector, &parts, &held->candidate);
}

static bool take_line(struct collector *collector, const struct mapping_line *line)
{
    struct excerpt *excerpt = collector->excerpt;
    if (line->kind == LINE_MEMBER)
        return collector->class_number == NONE || take_member(collector, line);
    if (line->kind == LINE_COMMENT) {
        struct span residual =
            collector->held.method == NONE ? span_of("") : residual_signature(line->original);
        if (!residual.length)
            return true;
        text_append(&collector->scratch, residual);
        return intern(collector, &excerpt->text, &collector->held.candidate.residual);
    }
    if (!keep_held_line(collector))
        return false;
    collector->class_number =
        line->kind == LINE_CLASS ? string_set_find(&excerpt->classes, line->renamed) : NONE;
    if (collector->class_number == NONE)
        return true;
    text_append(&collector->scratch, line->original);
    return intern(collector, &excerpt->text,
                  &excerpt->class_originals.items[collector->class_number]);
}

bool excerpt_init(struct excerpt *excerpt, struct input mapping, uint64_t max_unpacked_bytes,
                  const struct symbol *symbols, size_t count, struct error *err)
{
    *excerpt = (struct excerpt){0};
    CLEANUP(mapping_lines_deinit) struct mapping_lines lines = {0};
    CLEANUP(collector_deinit)
    struct collector collector = {
        .excerpt = excerpt, .class_number = NONE, .held.method = NONE, .err = err};
    if (!string_set_init(&excerpt->classes, err) || !string_set_init(&excerpt->methods, err) ||
        !string_set_init(&excerpt->text, err) ||
        !mapping_lines_init(&lines, mapping, max_unpacked_bytes, err))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!want_symbol(&collector, &symbols[i]))
            return false;
    struct mapping_line line;
    do {
        if (!next_mapping_line(&lines, &line, err) || !take_line(&collector, &line))
            return false;
    } while (line.kind != LINE_END_OF_FILE);
    return true;
}

void excerpt_deinit(struct excerpt *excerpt)
{
    string_set_deinit(&excerpt->classes);
    string_set_deinit(&excerpt->methods);
    string_set_deinit(&excerpt->text);
    free(excerpt->class_originals.items);
    free(excerpt->first_candidates.items);
    free(excerpt->candidates.items);
}
