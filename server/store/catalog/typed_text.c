#include "server/store/catalog/typed_text.h"

#include <ctype.h>
#include <unicase.h>
#include <unictype.h>
#include <unistr.h>

// Takes the leading characters that are separators, or with `wanted` false, those that are not.
// White space is one, and so are the ASCII characters in `others`.
static struct span take_while(struct span *rest, const char *others, bool wanted)
{
    struct span taken = {rest->start, 0};
    while (rest->length) {
        ucs4_t character;
        size_t length = (size_t)u8_mbtouc(&character, (const uint8_t *)rest->start, rest->length);
        if ((uc_is_property_white_space(character) || strchr(others, *rest->start)) != wanted)
            break;
        taken.length += length;
        *rest = span_after(*rest, length);
    }
    return taken;
}

static struct span next_word(struct span *rest, const char *separators)
{
    take_while(rest, separators, true);
    return take_while(rest, separators, false);
}

static struct span trim(struct span text, const char *separators)
{
    take_while(&text, separators, true);
    struct span trimmed = {text.start, 0};
    while (next_word(&text, separators).length)
        trimmed.length = (size_t)(text.start - trimmed.start);
    return trimmed;
}

struct span typed_text_trim(struct span text)
{
    return trim(text, "");
}

struct span typed_text_next_word(struct span *rest)
{
    return next_word(rest, ",");
}

// A search of series folds thousands of names, nearly all ASCII, and libunistring is slow.
static char *fold_ascii(const char *text)
{
    char *folded = strdup(text);
    for (char *at = folded; at && *at; at++) {
        if ((uint8_t)*at >= 0x80) {
            free(folded);
            return NULL;
        }
        *at = (char)tolower(*at);
    }
    return folded;
}

bool typed_text_has_words(const char *text, const char *words)
{
    struct span rest = span_of(words);
    for (struct span word; (word = typed_text_next_word(&rest)).length;)
        if (!memmem(text, strlen(text), word.start, word.length))
            return false;
    return true;
}

char *typed_text_fold(const char *text, struct error *err)
{
    char *ascii = fold_ascii(text);
    if (ascii)
        return ascii;
    size_t length = 0;
    uint8_t *folded =
        u8_casefold((const uint8_t *)text, strlen(text) + 1, NULL, UNINORM_NFKC, NULL, &length);
    if (!folded)
        error_no_memory(err);
    return (char *)folded;
}

static bool starts_with_key(struct span text)
{
    take_while(&text, ",", true);
    bool has_key = take_while(&text, ",=", false).length;
    take_while(&text, "", true);
    return has_key && span_starts_with(text, "=");
}

// `text` starts with no comma.
static struct span up_to_next_label(struct span text)
{
    size_t signs = 0;
    for (size_t i = 0; i < text.length && signs < 2; i++) {
        signs += text.start[i] == '=';
        if (text.start[i] == ',' && starts_with_key(span_after(text, i)))
            return (struct span){text.start, i};
    }
    return text;
}

static bool is_each_word_a_label(struct span text)
{
    for (struct span value; (value = next_word(&text, "")).length;)
        if (!span_split(&value, '=').length || !value.length || span_contains(value, "="))
            return false;
    return true;
}

bool typed_label_next(struct span *rest, struct typed_label *label_out)
{
    take_while(rest, ",", true);
    struct span text = trim(up_to_next_label(*rest), ",");
    if (is_each_word_a_label(text))
        text = next_word(&text, "");
    *rest = span_after(*rest, text.length);
    struct span value = text;
    struct span key = span_split(&value, '=');
    *label_out =
        (struct typed_label){text, trim(key, ""), trim(value, ""), key.length < text.length};
    return text.length > 0;
}
