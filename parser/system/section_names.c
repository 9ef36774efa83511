#include "parser/system/section_names.h"

#include <ctype.h>

#define MONITOR_PREFIX "monitor contention with owner "

// In a pattern, % is a whole number, perhaps negative, hexadecimal or with a fraction.
static const struct {
    const char *prefix; // Of the names that the rule is for.
    const char *pattern;
    const char *replacement;
} id_rules[] = {
    {"Choreographer#", " %", ""},
    {"Choreographer#", " to % in %ms", ""},
    {"DrawFrame", " %", ""},
    {"waiting for ", " %", ""},
    {"Drawing ", " %", ""},
    {"Texture upload", "(%)", ""},
    {"", " %x%", ""},
    {"", " fence %", " fence"},
    {"", " (owner tid: %)", ""},
    {"", " id=%", ""},
    {"", " eventTimeNano=%", ""},
    {"", " waiters=%", ""},
    {"", " frame=%", ""},
    {"", "frame=%", ""},
    {"", "(f:%,a:%)", ""},
    {"", "(BLAST Consumer)%: %", "(BLAST Consumer)"},
    {"", "#%", ""},
};

static size_t count_digits_at(struct span text, size_t at)
{
    size_t end = at;
    while (end < text.length && isdigit((unsigned char)text.start[end]))
        end++;
    return end - at;
}

// The length of the number at the start of the text, or 0. Padding before it counts.
static size_t match_number(struct span text)
{
    size_t at = 0;
    while (at < text.length && at < 4 && text.start[at] == ' ')
        at++;
    at += at < text.length && text.start[at] == '-';
    if (!count_digits_at(text, at))
        return 0;
    if (span_starts_with(span_after(text, at), "0x")) {
        for (at += 2; at < text.length && isxdigit((unsigned char)text.start[at]);)
            at++;
        return at;
    }
    at += count_digits_at(text, at);
    if (at < text.length && text.start[at] == '.' && count_digits_at(text, at + 1))
        at += 1 + count_digits_at(text, at + 1);
    return at;
}

// The length of the pattern's match at the start of the text, or 0. It must not end inside a word.
static size_t match_pattern(struct span text, const char *pattern)
{
    size_t at = 0;
    for (; *pattern; pattern++) {
        size_t length = *pattern == '%' ? match_number(span_after(text, at))
                                        : at < text.length && text.start[at] == *pattern;
        if (!length)
            return 0;
        at += length;
    }
    bool splits_word =
        pattern[-1] == '%' && at < text.length && isalpha((unsigned char)text.start[at]);
    return splits_word ? 0 : at;
}

static void append_without_ids(struct text_buffer *out, struct span name)
{
    size_t copied = 0;
    for (size_t at = 0; at < name.length; at++) {
        for (size_t i = 0; i < COUNT_OF(id_rules); i++) {
            if (name.start[at] != *id_rules[i].pattern)
                continue;
            size_t length = match_pattern(span_after(name, at), id_rules[i].pattern);
            if (!length || !span_starts_with(name, id_rules[i].prefix))
                continue;
            text_append(out, (struct span){name.start + copied, at - copied});
            text_append(out, span_of(id_rules[i].replacement));
            copied = at + length;
            at = copied - 1;
            break;
        }
    }
    text_append(out, span_after(name, copied));
}

// Splits "worker (123) at ..." into the thread's name, its id and the rest. Names hold brackets
// too.
static bool split_owner(struct span *rest, struct contention *contention)
{
    for (size_t at = 0; at < rest->length; at++) {
        size_t length = match_pattern(span_after(*rest, at), " (%)");
        if (!length)
            continue;
        uint64_t tid = 0;
        span_to_u64((struct span){rest->start + at + 2, length - 3}, 10, &tid);
        contention->owner_tid = (uint32_t)tid;
        contention->owner_thread = (struct span){rest->start, at};
        *rest = span_after(*rest, at + length);
        return true;
    }
    return false;
}

void section_name_append(struct text_buffer *out, struct span recorded)
{
    if (span_starts_with(recorded, MONITOR_PREFIX)) {
        struct span rest = span_after(recorded, strlen(MONITOR_PREFIX));
        if (split_owner(&rest, &(struct contention){0})) {
            text_append(out, span_trim(span_of(MONITOR_PREFIX)));
            recorded = rest;
        }
    }
    append_without_ids(out, recorded);
}

const char *section_group(struct span name)
{
    if (span_starts_with(name, "JIT compiling "))
        return "JIT compiling";
    if (span_starts_with(name, "VerifyClass "))
        return "VerifyClass";
    bool is_descriptor =
        span_starts_with(name, "L") && span_ends_with(name, ";") && !span_contains(name, " ");
    return is_descriptor ? "Class loading" : NULL;
}

uint64_t section_frame_id(struct span name)
{
    const char *space = memrchr(name.start, ' ', name.length);
    uint64_t id = UINT64_MAX;
    if (space)
        span_to_u64(span_after(name, (size_t)(space - name.start) + 1), 10, &id);
    return id;
}

bool section_contention(struct span name, struct contention *contention_out)
{
    struct contention contention = {span_starts_with(name, MONITOR_PREFIX), 0, span_of(""),
                                    span_of("")};
    if (contention.is_monitor) {
        // The owner is "at void a.B.run(int)(B.java:12)".
        struct span rest = span_after(name, strlen(MONITOR_PREFIX));
        if (split_owner(&rest, &contention) && span_starts_with(rest, " at ")) {
            rest = span_after(rest, strlen(" at "));
            span_split(&rest, ' ');
            contention.owner_method = span_split(&rest, '(');
        }
    } else if (span_starts_with(name, "Lock contention on ")) {
        uint64_t tid = 0;
        if (span_ends_with(name, ")"))
            tid = section_frame_id((struct span){name.start, name.length - 1});
        contention.owner_tid = tid > UINT32_MAX ? 0 : (uint32_t)tid;
    } else {
        return false;
    }
    *contention_out = contention;
    return true;
}
