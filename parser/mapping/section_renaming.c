#include "parser/mapping/section_renaming.h"

#include "parser/base/cancel.h"
#include "parser/base/text_buffer.h"

#include <ctype.h>

// A Java name within a section's name.
struct mention {
    struct span before;
    struct span name;
    bool is_method;
    char separator; // Between its packages.
};

static bool is_name_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte & 0x80 || (byte && strchr("_$.<>-", byte));
}

// Takes the next mention off `rest`, a tail of `section`. False if there is none.
static bool next_mention(struct span section, struct span *rest, struct mention *mention_out)
{
    static const char verify[] = "VerifyClass ";
    bool is_descriptor = span_starts_with(section, "L") && span_ends_with(section, ";");
    size_t from = is_descriptor ? 1 : strlen(verify);
    size_t to = section.length - is_descriptor;
    if (is_descriptor || span_starts_with(section, verify)) {
        if (rest->start != section.start)
            return false;
    } else if (span_starts_with(section, "JIT compiling ") ||
               span_starts_with(section, "Compiling ") ||
               span_starts_with(section, "monitor contention ")) {
        for (from = to = 0; !memchr(rest->start + from, '.', to - from);) {
            for (from = to; from < rest->length && !is_name_byte(rest->start[from]);)
                from++;
            for (to = from; to < rest->length && is_name_byte(rest->start[to]);)
                to++;
            if (from == to)
                return false;
        }
    } else {
        return false;
    }
    *mention_out = (struct mention){{rest->start, from},
                                    {rest->start + from, to - from},
                                    to < rest->length && rest->start[to] == '(',
                                    is_descriptor ? '/' : '.'};
    *rest = span_after(*rest, to);
    return true;
}

// The mention's number among the renaming's methods or classes, to which it is added if it is new.
static uint32_t add_mention(struct string_set mentioned[2], const struct mention *mention,
                            struct error *err)
{
    CLEANUP(text_buffer_deinit) struct text_buffer buffer = {0};
    struct span name;
    text_append_replacing(&buffer, mention->name, mention->separator, '.');
    return text_result(&buffer, &name, err)
               ? string_set_add(&mentioned[mention->is_method], name, err)
               : NO_INDEX;
}

// The mentioned classes follow the given symbols, and the mentioned methods come last.
static const char *restored_mention(const struct renaming *renaming, bool is_method,
                                    uint32_t number)
{
    size_t later_count = renaming->mentioned[true].starts.count +
                         (is_method ? 0 : renaming->mentioned[false].starts.count);
    return renaming->symbols[renaming->count - later_count + number].name;
}

static bool restore_section(struct renaming *renaming, struct span section, uint32_t *number_out,
                            struct error *err)
{
    CLEANUP(text_buffer_deinit) struct text_buffer buffer = {0};
    struct span rest = section;
    for (struct mention mention; next_mention(section, &rest, &mention);) {
        uint32_t number = add_mention(renaming->mentioned, &mention, err);
        if (number == NO_INDEX)
            return false;
        text_append(&buffer, mention.before);
        text_append_replacing(&buffer,
                              span_of(restored_mention(renaming, mention.is_method, number)), '.',
                              mention.separator);
    }
    text_append(&buffer, rest);
    return text_result(&buffer, &rest, err) &&
           (*number_out = string_set_add(&renaming->sections, rest, err)) != NO_INDEX;
}

static bool restore_sections(struct renaming *renaming, const struct symbol *symbols,
                             const bool *is_section, size_t count, struct error *err)
{
    CLEANUP(free_pointer) uint32_t *texts = allocate(count, sizeof *texts, err);
    CLEANUP(free_pointer) uint32_t *first_with_text = allocate(count, sizeof *first_with_text, err);
    if (!texts || !first_with_text)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        size_t known_count = renaming->sections.starts.count;
        if (!is_section[i])
            continue;
        if (!cancel_check(err) ||
            !restore_section(renaming, span_of(symbols[i].name), &texts[i], err))
            return false;
        if (texts[i] == known_count)
            first_with_text[texts[i]] = i;
        renaming->same_as[i] = first_with_text[texts[i]];
    }
    // The texts move while they grow, so the pointers are made last.
    for (size_t i = 0; i < count; i++)
        if (is_section[i])
            renaming->symbols[i].name = string_set_at(&renaming->sections, texts[i]).start;
    return true;
}

struct symbol_list {
    struct string_set mentioned[2];
    ARRAY(struct symbol) symbols;
};

static void symbol_list_deinit(struct symbol_list *list)
{
    string_set_deinit(&list->mentioned[false]);
    string_set_deinit(&list->mentioned[true]);
    free(list->symbols.items);
}

static bool list_symbols(struct symbol_list *list, const struct symbol *symbols,
                         const bool *is_section, size_t count, struct error *err)
{
    for (size_t i = 0; i < count; i++) {
        if (!cancel_check_step(i, err) ||
            !array_push(&list->symbols, err,
                        is_section[i] ? (struct symbol){"", "", NULL} : symbols[i]))
            return false;
        struct span section = span_of(is_section[i] ? symbols[i].name : "");
        struct span rest = section;
        for (struct mention mention; next_mention(section, &rest, &mention);)
            if (add_mention(list->mentioned, &mention, err) == NO_INDEX)
                return false;
    }
    for (int is_method = 0; is_method < 2; is_method++)
        for (uint32_t i = 0; i < list->mentioned[is_method].starts.count; i++)
            if (!array_push(&list->symbols, err,
                            (struct symbol){string_set_at(&list->mentioned[is_method], i).start,
                                            is_method ? "" : NULL, NULL}))
                return false;
    return true;
}

struct renaming *renaming_create_with_sections(struct mapping_source mapping,
                                               const struct symbol *symbols, const bool *is_section,
                                               size_t count, struct error *err)
{
    CLEANUP(symbol_list_deinit) struct symbol_list list = {0};
    struct renaming *renaming =
        list_symbols(&list, symbols, is_section, count, err)
            ? renaming_create_from(mapping, list.symbols.items, list.symbols.count, err)
            : NULL;
    if (!renaming)
        return NULL;
    memcpy(renaming->mentioned, list.mentioned, sizeof list.mentioned);
    memset(list.mentioned, 0, sizeof list.mentioned);
    if (restore_sections(renaming, symbols, is_section, count, err))
        return renaming;
    renaming_destroy(renaming);
    return NULL;
}

const char *renaming_of_mentioned_method(const struct renaming *renaming, const char *method)
{
    uint32_t number =
        renaming ? string_set_find(&renaming->mentioned[true], span_of(method)) : NO_INDEX;
    return number == NO_INDEX ? method : restored_mention(renaming, true, number);
}
