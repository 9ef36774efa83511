#include "parser/query/search.h"

#include "parser/base/cancel.h"
#include "parser/base/clock.h"
#include "parser/query/pasted_names.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

// The step limit applies to one match attempt. This limits the time for all names together.
#define MAX_SEARCH_CPU_NS (2 * NS_PER_SECOND)
enum { NAMES_PER_CLOCK_CHECK = 64, MAX_HEAP_KIB = 8 << 10 };

struct matcher {
    pcre2_code *code;
    pcre2_match_context *context;
    pcre2_match_data *data;
};

static void matcher_deinit(struct matcher *matcher)
{
    pcre2_match_data_free(matcher->data);
    pcre2_match_context_free(matcher->context);
    pcre2_code_free(matcher->code);
}

// Java names are full of '$', so it is an anchor only where a pattern, a group or an alternative
// ends. Anywhere else an anchor could never be followed by more of a name.
static void escape_inner_dollars(const char *pattern, char *escaped_out)
{
    for (const char *at = pattern; *at; at++) {
        if (*at == '\\' && at[1])
            *escaped_out++ = *at++;
        else if (*at == '$' && at[1] && at[1] != '|' && at[1] != ')')
            *escaped_out++ = '\\';
        *escaped_out++ = *at;
    }
    *escaped_out = '\0';
}

static bool matcher_init(struct matcher *matcher, const char *pattern, uint32_t step_limit,
                         struct error *err)
{
    int code;
    PCRE2_SIZE offset;
    uint32_t options =
        PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_CASELESS | PCRE2_NEVER_BACKSLASH_C;
    matcher->code =
        pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, options, &code, &offset, NULL);
    if (!matcher->code) {
        PCRE2_UCHAR reason[160];
        pcre2_get_error_message(code, reason, sizeof reason);
        return error_set(err, ERROR_USAGE, "bad_pattern",
                         "The search is not a valid regular expression: %s at character %zu. Put a "
                         "backslash before a sign to find the sign itself.",
                         (const char *)reason, offset);
    }
    matcher->context = pcre2_match_context_create(NULL);
    matcher->data = pcre2_match_data_create(1, NULL);
    if (!matcher->context || !matcher->data)
        return error_no_memory(err);
    pcre2_set_match_limit(matcher->context, step_limit);
    pcre2_set_heap_limit(matcher->context, MAX_HEAP_KIB);
    return true;
}

static int match_name(const struct matcher *matcher, const char *name)
{
    return pcre2_match(matcher->code, (PCRE2_SPTR)name, strlen(name), 0, 0, matcher->data,
                       matcher->context);
}

static bool add_pattern_matches(struct frames *frames, const char *pattern, uint32_t step_limit,
                                struct error *err)
{
    if (strlen(pattern) > MAX_SEARCH_BYTES)
        return error_set(err, ERROR_USAGE, "bad_pattern", "A search can be at most %d bytes long.",
                         MAX_SEARCH_BYTES);
    CLEANUP(matcher_deinit) struct matcher matcher = {0};
    CLEANUP(free_pointer) char *escaped = allocate(strlen(pattern) + 1, 2, err);
    if (!escaped)
        return false;
    escape_inner_dollars(pattern, escaped);
    if (!matcher_init(&matcher, escaped, step_limit, err))
        return false;
    uint64_t deadline_ns = read_clock_ns(CLOCK_THREAD_CPUTIME_ID) + MAX_SEARCH_CPU_NS;
    for (uint32_t i = 0; i < frames->count; i++) {
        if (!cancel_check(err))
            return false;
        int result = match_name(&matcher, frames->items[i].name);
        // A mark at either end must not hide a name from an anchored pattern.
        if (result == PCRE2_ERROR_NOMATCH && frames->items[i].unmarked_name)
            result = match_name(&matcher, frames->items[i].unmarked_name);
        if (result < PCRE2_ERROR_NOMATCH || (i % NAMES_PER_CLOCK_CHECK == 0 &&
                                             read_clock_ns(CLOCK_THREAD_CPUTIME_ID) > deadline_ns))
            return error_set(err, ERROR_USAGE, "pattern_too_costly",
                             "The search pattern takes too many steps to match. Simplify it; "
                             "repeats inside repeats are the usual cause.");
        frames->items[i].matches |= result >= 0;
    }
    return true;
}

// A search of spaces alone stays as it is, and so does a last space that has a backslash.
static struct span trim_search(const char *search)
{
    struct span text = span_trim(span_of(search));
    if (text.length && text.start[text.length - 1] == '\\' && text.start[text.length])
        text.length++;
    return text.length ? text : span_of(search);
}

static bool mark_matches(struct frames *frames, const char *text, uint32_t step_limit,
                         struct error *err)
{
    // Dots, dollars and bars are in patterns as often as in names, so they decide nothing.
    bool has_signs = strpbrk(text, "[]()*+?{\\^") != NULL;
    bool is_name = false;
    for (uint32_t i = 0; i < frames->count; i++) {
        if (!cancel_check_step(i, err))
            return false;
        struct frame *frame = &frames->items[i];
        frame->matches =
            (has_signs && strcasestr(frame->name, text)) || is_pasted_name(text, frame);
        is_name |= frame->matches && has_signs;
    }
    return is_name || add_pattern_matches(frames, text, step_limit, err);
}

bool frames_mark_matches(struct frames *frames, const char *search, uint32_t step_limit,
                         struct error *err)
{
    struct span trimmed = trim_search(search);
    char *text = strndup(trimmed.start, trimmed.length);
    if (!text)
        return error_no_memory(err);
    const bool has_marked = mark_matches(frames, text, step_limit, err);
    free(text);
    return has_marked;
}
