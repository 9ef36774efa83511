#include "parser/query/search.h"

#include "parser/base/clock.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

// The step limit holds for one place in one name. This bounds the sum over millions of names.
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

bool mark_matches(struct frames *frames, const char *pattern, uint32_t step_limit,
                  struct error *err)
{
    CLEANUP(matcher_deinit) struct matcher matcher = {0};
    CLEANUP(free_pointer) char *escaped = allocate(strlen(pattern) + 1, 2, err);
    if (!escaped)
        return false;
    escape_inner_dollars(pattern, escaped);
    if (!matcher_init(&matcher, escaped, step_limit, err))
        return false;
    uint64_t deadline_ns = read_clock_ns(CLOCK_THREAD_CPUTIME_ID) + MAX_SEARCH_CPU_NS;
    for (uint32_t i = 0; i < frames->count; i++) {
        const char *name = frames->items[i].name;
        int result = pcre2_match(matcher.code, (PCRE2_SPTR)name, strlen(name), 0, 0, matcher.data,
                                 matcher.context);
        if (result < PCRE2_ERROR_NOMATCH || (i % NAMES_PER_CLOCK_CHECK == 0 &&
                                             read_clock_ns(CLOCK_THREAD_CPUTIME_ID) > deadline_ns))
            return error_set(err, ERROR_USAGE, "pattern_too_costly",
                             "The search pattern takes too many steps to match. Simplify it; "
                             "repeats inside repeats are the usual cause.");
        frames->items[i].matches = result >= 0;
    }
    return true;
}
