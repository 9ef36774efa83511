// Tracks every possible position in the pattern at once, like an NFA, so it never backtracks.
#include "parser/profile/wildcard.h"

// The places in the pattern that the text so far can have reached, ascending.
struct places {
    size_t count;
    uint16_t items[MAX_PATTERN_BYTES + 1];
};

bool has_wildcard(struct span text)
{
    return memchr(text.start, '*', text.length) || memchr(text.start, '?', text.length);
}

static bool fits_question_mark(char character)
{
    char letter = (char)(character | 0x20);
    return (letter >= 'a' && letter <= 'z') || (character >= '0' && character <= '9') ||
           (character && strchr("_<>[]", character));
}

// In "**", the first star is the one that may match across packages.
static bool fits_star(struct span pattern, size_t place, char character)
{
    if (character == '/' || character == ';')
        return place + 1 < pattern.length && pattern.start[place + 1] == '*';
    return fits_question_mark(character) || character == '$' || character == '-';
}

// Adds `place`, and those that stars can be skipped to. Places come in rising order, so one that is
// not past the last was added with it.
static void reach(struct places *places, struct span pattern, size_t place)
{
    if (places->count && place <= places->items[places->count - 1])
        return;
    do
        places->items[places->count++] = (uint16_t)place;
    while (place < pattern.length && pattern.start[place++] == '*');
}

static void advance(const struct places *from, struct span pattern, char character,
                    struct places *to)
{
    to->count = 0;
    for (size_t i = 0; i < from->count && from->items[i] < pattern.length; i++) {
        size_t place = from->items[i];
        char wanted = pattern.start[place];
        if (wanted == '*') {
            if (fits_star(pattern, place, character))
                reach(to, pattern, place);
        } else if (wanted == '?' ? fits_question_mark(character) : wanted == character) {
            reach(to, pattern, place + 1);
        }
    }
}

bool wildcard_matches(struct span pattern, struct span text, uint64_t *steps)
{
    struct places both[2];
    struct places *now = &both[0];
    now->count = 0;
    reach(now, pattern, 0);
    *steps += 1 + now->count;
    for (size_t i = 0; i < text.length && now->count; i++) {
        struct places *next = &both[(i + 1) % 2];
        advance(now, pattern, text.start[i], next);
        now = next;
        *steps += now->count;
    }
    return now->count && now->items[now->count - 1] == pattern.length;
}
