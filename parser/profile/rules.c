#include "parser/profile/rules.h"

#include "parser/profile/dex.h"
#include "parser/profile/profile.h"
#include "parser/profile/wildcard.h"

#include <iconv.h>

void rule_set_deinit(struct rule_set *set)
{
    free(set->rules.items);
    string_set_deinit(&set->text);
}

static void skip(struct span *text, size_t count)
{
    *text = span_after(*text, count);
}

// Returns the next line without trailing blanks. Concatenated files can have a byte order mark on
// any line.
static struct span take_line(struct span *rest)
{
    struct span line = {rest->start, 0};
    while (line.length < rest->length && line.start[line.length] != '\n' &&
           line.start[line.length] != '\r')
        line.length++;
    skip(rest, line.length);
    skip(rest, span_starts_with(*rest, "\r\n") ? 2 : rest->length > 0);
    if (span_starts_with(line, BYTE_ORDER_MARK))
        skip(&line, strlen(BYTE_ORDER_MARK));
    while (line.length && is_blank(line.start[line.length - 1]))
        line.length--;
    return line;
}

static uint16_t take_flags(struct span *line)
{
    static const char letters[] = "HSP";
    uint16_t flags = 0;
    // A lone S is the descriptor of the type short, not a flag.
    for (const char *letter;
         line->length > 1 && (letter = memchr(letters, *line->start, RULE_FLAG_COUNT));
         skip(line, 1))
        flags |= (uint16_t)(1 << (letter - letters));
    return flags;
}

static bool take_annotation(struct span *line)
{
    if (!span_starts_with(*line, "{") || !memchr(line->start, '}', line->length))
        return false;
    span_split(line, '}');
    return true;
}

static bool is_utf16(struct span bytes)
{
    return span_starts_with(bytes, "\xff\xfe") || span_starts_with(bytes, "\xfe\xff");
}

// If `*text` is UTF-16, converts as much as is valid to UTF-8, in memory for the caller to free.
static bool convert_to_utf8(struct span *text, char **buffer_out, bool *is_cut_out,
                            struct error *err)
{
    if (!is_utf16(*text))
        return true;
    size_t space = text->length / 2 * 3;
    *buffer_out = allocate(space, 1, err);
    if (!*buffer_out)
        return false;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return error_from_errno(err, "Reading UTF-16 failed");
    char *in = (char *)text->start;
    char *out = *buffer_out;
    *is_cut_out = iconv(converter, &in, &text->length, &out, &space) == (size_t)-1;
    iconv_close(converter);
    *text = (struct span){*buffer_out, (size_t)(out - *buffer_out)};
    return true;
}

bool rule_set_detect(struct span start)
{
    struct error ignored;
    CLEANUP(free_pointer) char *converted = NULL;
    bool is_cut = false;
    if (!convert_to_utf8(&start, &converted, &is_cut, &ignored))
        return false;
    while (start.length) {
        struct span line = span_trim(take_line(&start));
        if (!line.length || *line.start == '#')
            continue;
        take_annotation(&line);
        take_flags(&line);
        struct descriptor descriptor = descriptor_split(line);
        return text_is_utf8(line) && line.length > 1 && strchr("L[*", *line.start) &&
               (descriptor.is_method || line.start[line.length - 1] == ';' ||
                (memchr(line.start, '/', line.length) && !descriptor_error(&descriptor)));
    }
    return false;
}

struct parsed_rule {
    struct text_rule rule;
    struct span text;
    bool is_art_only;
    bool is_for_all_methods;
};

// Returns what is wrong with the line, or NULL.
static const char *parse_rule(struct span line, struct parsed_rule *parsed)
{
    if (line.length > MAX_DESCRIPTOR_BYTES)
        return "it is longer than 64 KiB";
    if (!text_is_utf8(line))
        return "it is not UTF-8 text";
    if (is_blank(*line.start))
        return "it must not be indented";
    bool has_annotation = take_annotation(&line);
    uint16_t flags = take_flags(&line);
    bool is_method = descriptor_split(line).is_method;
    // What follows is a method's inline caches, or a comment on a class.
    struct span rest = line;
    parsed->text = is_method ? span_split(&rest, '+') : span_trim(span_split(&rest, '#'));
    struct descriptor descriptor = descriptor_split(parsed->text);
    parsed->rule = (struct text_rule){.flags = flags,
                                      .is_method = descriptor.is_method,
                                      .has_wildcard = has_wildcard(parsed->text)};
    parsed->is_for_all_methods =
        descriptor.is_method && span_equals(descriptor.name, "*") &&
        descriptor_owner_and_name(&descriptor).length == parsed->text.length;
    parsed->is_art_only = has_annotation || parsed->is_for_all_methods ||
                          span_starts_with(line, "[") ||
                          (descriptor.is_method && (!flags || rest.length));

    const char *fault = descriptor_error(&descriptor);
    if (fault)
        return fault;
    if (!descriptor.is_method && flags)
        return "a class takes no flags, and a method needs -> and its name";
    if (descriptor.is_method && !descriptor.has_signature && !parsed->is_for_all_methods)
        return "a method needs its parameters and return type, such as (I)V or (**)**";
    if (is_method && rest.length && !strchr("L[]m", *rest.start))
        return "only an inline cache can follow +";
    if (parsed->rule.has_wildcard && parsed->text.length >= MAX_PATTERN_BYTES)
        return "it has wildcards and is longer than 2 KiB";
    return NULL;
}

static bool add_line(struct rule_set *set, struct span line, size_t number, struct error *err)
{
    struct parsed_rule parsed = {0};
    const char *fault = parse_rule(line, &parsed);
    if (fault)
        return error_set(err, ERROR_DAMAGED, "bad_rule",
                         "The rule on line %zu is not valid: %s. It reads: %.*s%s", number, fault,
                         (int)min_u64(line.length, 160), line.start, line.length > 160 ? "…" : "");
    if (parsed.is_art_only && !set->art_only_count++)
        set->first_art_only_line = number;
    CLEANUP(text_buffer_deinit) struct text_buffer whole = {0};
    if (parsed.is_for_all_methods) {
        text_append(&whole, parsed.text);
        text_append(&whole, span_of("*(**)**"));
        if (!text_result(&whole, &parsed.text, err))
            return false;
    }
    parsed.rule.text = string_set_add(&set->text, parsed.text, err);
    return parsed.rule.text != NO_INDEX && profile_check_item_count(set->rules.count + 1, err) &&
           array_push(&set->rules, err, parsed.rule);
}

bool rule_set_read(struct rule_set *set, struct span bytes, struct error *err)
{
    CLEANUP(free_pointer) char *converted = NULL;
    bool is_cut = false;
    if (!convert_to_utf8(&bytes, &converted, &is_cut, err))
        return false;
    size_t number = 0;
    while (bytes.length) {
        struct span line = take_line(&bytes);
        number++;
        if (line.length && *line.start != '#' && !add_line(set, line, number, err))
            return false;
    }
    return !is_cut ||
           error_set(err, ERROR_DAMAGED, "bad_rule",
                     "The UTF-16 text breaks off after line %zu. Save the file as UTF-8.", number);
}
