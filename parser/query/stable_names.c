#include "parser/query/stable_names.h"

#include "parser/base/numbers.h"

#include <ctype.h>

// A word lies between the dots and slashes of a name, and is made of parts between dollar signs.
#define WORD_ENDS "./;()"

// The lengths of a SHA-1 in base 64 and of a SHA-256 in hexadecimal, as D8 and R8 write them.
enum { SHORT_HASH_LENGTH = 27, LONG_HASH_LENGTH = 64 };

// The length without a number at the end, which may be negative or follow a dash.
static size_t stem_length(struct span part)
{
    size_t length = part.length;
    while (length && isdigit((uint8_t)part.start[length - 1]))
        length--;
    while (length && length < part.length && part.start[length - 1] == '-')
        length--;
    return length;
}

// What the earlier parts of a word have shown it to be.
struct word_state {
    bool is_lambda;      // Its numbers count lambdas.
    bool may_hold_hash;  // As in -$$Lambda$Feed$HASH and $r8$lambda$HASH.
    struct span earlier; // The part before this one.
    size_t position;
};

static bool starts_synthetic_class(struct span part)
{
    return span_starts_with(part, "ExternalSynthetic") ||
           span_starts_with(part, "InternalSynthetic") || span_starts_with(part, "Synthetic");
}

// Kotlin names the class of a lambda after the function around it, as in Feed$load$1. Java's
// anonymous classes, such as Feed$1, keep their numbers.
static bool follows_function(const struct word_state *state)
{
    return state->position >= 2 && state->earlier.length &&
           islower((uint8_t)state->earlier.start[0]);
}

static void append_part(struct text_buffer *buffer, struct span part, struct word_state *state)
{
    struct span stem = {part.start, stem_length(part)};
    bool is_after_two_dollars = state->position >= 2 && !state->earlier.length;
    bool is_synthetic_class = is_after_two_dollars && starts_synthetic_class(part);
    bool is_hash = state->may_hold_hash &&
                   (part.length == SHORT_HASH_LENGTH || part.length == LONG_HASH_LENGTH);
    bool is_number = part.length && !stem.length;
    state->is_lambda |= is_number && follows_function(state);
    bool is_accessor = state->position == 1 && span_equals(state->earlier, "access");

    if (is_hash || (is_number && (state->is_lambda || is_accessor))) {
        text_append(buffer, span_of("*"));
    } else if (stem.length < part.length && (is_synthetic_class || span_equals(stem, "lambda"))) {
        text_append(buffer, stem);
        text_append(buffer, span_of(is_synthetic_class ? "*" : "$*"));
    } else {
        text_append(buffer, part);
    }

    bool is_lambda_class =
        state->position && (span_equals(part, "Lambda") || span_equals(part, "LambdaGroup"));
    state->is_lambda |= is_synthetic_class || is_lambda_class || span_equals(stem, "lambda");
    state->may_hold_hash |= is_synthetic_class || is_lambda_class ||
                            (span_equals(state->earlier, "r8") && span_equals(part, "lambda"));
    state->earlier = part;
    state->position++;
}

static void append_word(struct text_buffer *buffer, struct span word)
{
    if (!span_contains(word, "$") && !span_starts_with(word, "lambda-")) {
        text_append(buffer, word);
        return;
    }
    struct word_state state = {.earlier = span_of("")};
    for (const char *at = word.start, *end = at + word.length; at <= end;) {
        const char *dollar = memchr(at, '$', (size_t)(end - at));
        struct span part = {at, (size_t)((dollar ? dollar : end) - at)};
        append_part(buffer, part, &state);
        text_append(buffer, span_of(dollar ? "$" : ""));
        at += part.length + 1;
    }
}

// Each installation gets new folders, as in the section "OpenDexFilesFromOat(/data/app/~~RANDOM==/
// a.b-RANDOM==/base.apk)". Appends the name up to the end of those, and returns the rest.
static const char *append_install_folder(struct text_buffer *buffer, const char *name)
{
    const char *folder = strstr(name, "/data/app/");
    const char *rest = name;
    for (const char *at = folder; at && (at = strstr(at, "==/"));)
        rest = at += strlen("==");
    if (rest != name) {
        text_append(buffer, (struct span){name, (size_t)(folder - name)});
        text_append(buffer, span_of("/data/app/*"));
    }
    return rest;
}

void stable_name_append(struct text_buffer *buffer, const char *name)
{
    if (text_starts_with(name, "<unknown method ID ")) {
        text_append(buffer, span_of("<unknown method ID *>"));
        return;
    }
    name = append_install_folder(buffer, name);
    if (!strchr(name, '$')) {
        text_append(buffer, span_of(name));
        return;
    }
    while (*name) {
        struct span word = {name, strcspn(name, WORD_ENDS)};
        struct span between = {name + word.length, strspn(name + word.length, WORD_ENDS)};
        append_word(buffer, word);
        text_append(buffer, between);
        name = between.start + between.length;
    }
}

void stable_name_append_thread(struct text_buffer *buffer, const char *name)
{
    // The threads of Binder's pool are counted in hexadecimal: Binder:4242_A.
    bool is_binder = span_contains(span_of(name), "inder:") || text_starts_with(name, "Binder_");
    const char *counter = is_binder ? strrchr(name, '_') : NULL;
    while (*name) {
        size_t digits = strspn(name, counter && name > counter ? "0123456789ABCDEF" : "0123456789");
        size_t others = digits ? 0 : max_u64(strcspn(name, "0123456789_"), 1);
        text_append(buffer, digits ? span_of("*") : (struct span){name, others});
        name += digits + others;
    }
}
