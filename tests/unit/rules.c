// The text rules of a Baseline Profile, and their wildcards.
#include "parser/profile/matcher.h"
#include "parser/profile/profile.h"
#include "parser/profile/wildcard.h"
#include "tests/unit/support/test.h"

// The flags that the rules give the descriptor; 0 if a rule matches without any, -1 if none does.
static int flags_of(struct span rules, const char *descriptor)
{
    CLEANUP(rule_set_deinit) struct rule_set set = {0};
    CLEANUP(matcher_deinit) struct matcher matcher = {0};
    uint32_t bits = 0;
    must(rule_set_read(&set, rules, &last_error) && matcher_init(&matcher, &set, &last_error) &&
         matcher_match(&matcher, span_of(descriptor), &bits, &last_error));
    return bits ? (int)(bits & RULE_FLAGS) : -1;
}

static const struct {
    const char *rules;
    const char *descriptor;
    int flags;
} matches[] = {
    {"PHLa/B;->run(I)V", "La/B;->run(I)V", 5},
    {"HLa/B;->run(I)V", "La/B;->run(J)V", -1},
    {"HLa/B;->run(I)V", "La/B;->run", 1},
    {"HLa/B;->r*(I)V", "La/B;->run", 1},
    {"HLa/B;->run(I)V\nSLa/*;->*(*)*\nPLb/*;->*(*)*", "La/B;->run(I)V", 3},
    {"HLa/*;->**(**)**", "La/b/C;->run()V", -1},
    {"HLa/**->**(**)**", "La/b/C$1;-><init>([La/B;I)La/B;", 1},
    {"HLa/B;->run(*)V", "La/B;->run(La/B;)V", -1},
    {"H**/B;->r?n(?)V", "La/B;->run(I)V", 1},
    {"HLa/B?1;->*()V", "La/B$1;->run()V", -1},
    {"HLa/B;->drop()V", "La/B;->add|drop()V", 1},
    {"HLa/B*;->*()V\nSLa/B*;->r*()V\nPLa/B;*->*()V\nPLa/B;x*->*()V", "La/B;->run()V", 7},
    {"La/B;", "La/B;->run()V", -1},
    {"La/**", "La/B;->run()V", -1},
    {"HLa/**->**(**)**", "La/B;", -1},
    {"La/*; # A comment", "La/B$-1;", 0},
    {"\xef\xbb\xbf# A comment\r\n\r\n \t\nSLa/B;->run()V \t\r\n", "La/B;->run()V", 2},
    {"{com.example}SLa/B;->*", "La/B;->run(La/B;)V", 2},
    {"HLa/B;->run()V+]La/T;La/X;,La/Y;]La/U;megamorphic_types", "La/B;->run()V", 1},
    {"La/B;->run()V", "La/B;->run()V", 0},
    {"[La/B;\nS", "S", 0},
};

LOOP_TEST(a_method_gets_the_flags_of_all_rules_that_match_each_of_its_parts, COUNT_OF(matches))
{
    ck_assert_int_eq(flags_of(span_of(matches[_i].rules), matches[_i].descriptor),
                     matches[_i].flags);
}

TEST(a_class_is_not_tried_on_the_patterns_of_other_classes)
{
    CLEANUP(rule_set_deinit) struct rule_set set = {0};
    CLEANUP(matcher_deinit) struct matcher matcher = {0};
    for (int i = 1000; i < 2000; i++)
        must(rule_set_read(&set, span_of(text_of("HLa/B%d**->**(**)**", i)), &last_error));
    uint32_t bits = 0;
    must(matcher_init(&matcher, &set, &last_error) &&
         matcher_match(&matcher, span_of("La/B1500$1;->run()V"), &bits, &last_error));
    ck_assert_uint_eq(bits & RULE_FLAGS, METHOD_HOT);
    ck_assert_uint_lt(matcher.steps, 100);
}

TEST(rules_may_be_utf16)
{
    static const uint16_t text[] = u"\ufeffHLa/é;->run()V\r\n";
    struct span bytes = {(const char *)text, sizeof text - 2};
    ck_assert(rule_set_detect(bytes));
    ck_assert_int_eq(flags_of(bytes, "La/é;->run()V"), 1);
}

static const char *const faults[][2] = {
    {" La/B;", "indented"},
    {"HLa/B;", "takes no flags"},
    {"La.B;", "the class must be"},
    {"La/B", "the class must be"},
    {"XLa/B;->run()V", "the class must be"},
    {"HLa/B;->run", "needs its parameters"},
    {"HLa/B;->run**", "needs its parameters"},
    {"HLa/B;->(I)V", "a method's name"},
    {"HLa/B;->run(I, J)V", "the parameters must be"},
    {"HLa/B;->run(La/B)V", "the parameters must be"},
    {"HLa/B;->run()", "return type"},
    {"HLa/B;->run()V # Why", "return type"},
    {"HLa/B;->run()** x", "return type"},
    {"La/\xe9;", "not UTF-8"},
};

LOOP_TEST(a_bad_rule_is_refused_with_its_line, COUNT_OF(faults))
{
    CLEANUP(rule_set_deinit) struct rule_set set = {0};
    ck_assert(!rule_set_read(&set, span_of(text_of("# One\r\n\nLa/B;\n%s\n", faults[_i][0])),
                             &last_error));
    expect_error(last_error, ERROR_DAMAGED, "bad_rule", "line 4");
    expect_contains(last_error.message, faults[_i][1]);
}

// NOLINTNEXTLINE(misc-no-recursion): the plainest statement of the wildcards, for short texts.
static bool matches_by_trying(const char *pattern, const char *text)
{
    if (*pattern != '*')
        return *text ? (*pattern == '?' ? *text == 'a' : *pattern == *text) &&
                           matches_by_trying(pattern + 1, text + 1)
                     : !*pattern;
    bool is_double = pattern[1] == '*';
    return matches_by_trying(pattern + 1 + is_double, text) ||
           (*text && (is_double || *text != '/') && matches_by_trying(pattern, text + 1));
}

// The `number`th of all words over the letters, shortest first.
static const char *word(size_t number, const char *letters, char *buffer)
{
    char *at = buffer;
    for (; number; number = (number - 1) / strlen(letters))
        *at++ = letters[(number - 1) % strlen(letters)];
    *at = '\0';
    return buffer;
}

TEST(all_short_patterns_match_as_trying_every_way_does)
{
    char pattern[8];
    char text[8];
    uint64_t steps = 0;
    for (size_t i = 0; i < 3906; i++)
        for (size_t j = 0; j < 121; j++)
            expect(wildcard_matches(span_of(word(i, "a/$*?", pattern)),
                                    span_of(word(j, "a/$", text)), &steps) ==
                       matches_by_trying(word(i, "a/$*?", pattern), word(j, "a/$", text)),
                   "%s on %s", pattern, text);
}

TEST(matching_takes_at_most_the_product_of_the_lengths)
{
    char pattern[300];
    char text[1000];
    for (size_t i = 0; i < sizeof pattern; i++)
        pattern[i] = "**a"[i % 3];
    pattern[sizeof pattern - 1] = 'b';
    memset(text, 'a', sizeof text);
    uint64_t steps = 0;
    ck_assert(!wildcard_matches((struct span){pattern, sizeof pattern},
                                (struct span){text, sizeof text}, &steps));
    ck_assert_uint_le(steps, COUNT_OF(pattern) * COUNT_OF(text));
}
