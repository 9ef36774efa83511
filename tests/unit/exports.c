// The export formats.
#include "tests/unit/support/replies.h"

TEST(a_folded_line_is_a_stack_with_self_time)
{
    const struct index *index = load_script("0 +a +x;\x01y 10/4 -x;\x01y -a @2:i;o 0 +b 5 -b");
    expect_text(exported(index, "folded", ""), "main;t.a;t.x__y 10000\ni_o;t.b 5000\n");
    expect_text(exported(index, "folded", "thread=2&from=1us&clock=cpu"), "i_o;t.b 4000\n");
}

static json_t *gecko(const char *words, const char *query)
{
    return parsed(exported(load_script(words), "gecko", query));
}

// The innermost frame of each sample, by the last letter of its name; '-' for an empty stack.
static const char *sampled_letters(json_t *thread)
{
    json_t *samples = at(thread, "samples.data");
    char *letters = keep(calloc(json_array_size(samples) + 1, 1), free);
    for (size_t i = 0; i < json_array_size(samples); i++) {
        json_t *stack = at(json_array_get(samples, i), "0");
        letters[i] = '-';
        if (json_is_null(stack))
            continue;
        int frame = (int)integer_at(
            thread, text_of("stackTable.data.%d.0", (int)json_integer_value(stack)));
        int text = (int)integer_at(thread, text_of("frameTable.data.%d.0", frame));
        const char *name = string_at(thread, text_of("stringTable.%d", text));
        letters[i] = name[strlen(name) - 1];
    }
    return letters;
}

#define TWO_CALLS "0 +a 2000/2000 +b 5000/2300 -b 6000/3300 -a 8000/3300 +c 10000/3300 -c"

TEST(a_gecko_profile_carries_time_by_samples)
{
    json_t *profile = gecko(TWO_CALLS, "interval=1ms");
    expect_text(json_at(profile, "meta.version"), "11");
    expect_text(json_at(profile, "meta.interval"), "1");
    expect_text(json_at(profile, "meta.categories.0"), "{'name':'Idle','color':'transparent'}");
    expect_text(json_at(profile, "meta.sampleUnits.threadCPUDelta"), "'µs'");
    expect_text(json_at(profile, "threads.0.name"), "'main'");
    expect_text(sampled_letters(at(profile, "threads.0")), "aabbba--cc");
    expect_text(sampled_letters(at(gecko(TWO_CALLS, "interval=1ms&from=1ms&to=4ms"), "threads.0")),
                "abb");
    expect_text(
        sampled_letters(at(gecko(TWO_CALLS, "interval=1ms&transform=merge:t.b"), "threads.0")),
        "aaaaaa--cc");
}

TEST(the_cpu_deltas_of_a_gecko_profile_add_up)
{
    json_t *samples = at(gecko(TWO_CALLS, "interval=1ms"), "threads.0.samples");
    size_t column = (size_t)integer_at(samples, "schema.threadCPUDelta");
    double total_us = 0;
    for (size_t i = 0; i < json_array_size(at(samples, "data")); i++)
        total_us +=
            json_number_value(json_array_get(json_array_get(at(samples, "data"), i), column));
    ck_assert_double_eq_tol(total_us, 3300, 0.001);
}

TEST(a_sampled_trace_keeps_the_samplers_own_times)
{
    json_t *thread = at(
        gecko("0 +a +b +c +d +e 1100 -e -d +f +g 2050 -g -f +h +i 6050 -i -h -c +j end=7000", ""),
        "threads.0");
    expect_text(sampled_letters(thread), "egiiiij");
    expect_text(json_at(thread, "samples.data.1.1"), "1.1");
    expect_text(json_at(thread, "samples.data.2.1"), "2.05");
}

TEST(the_interval_is_finer_for_a_short_trace)
{
    expect_text(json_at(gecko("0 +a 3000000 -a", ""), "meta.interval"), "0.1");
    must(strchr(sampled_letters(at(gecko("0 +a 21 +b 29 -b 50 -a", ""), "threads.0")), 'b'));
}

TEST(a_prefix_comes_before_the_stacks_that_use_it)
{
    const struct index *index = load(encode(random_trace(1, 3000, UNBALANCED), "regular"));
    json_t *threads = at(parsed(exported(index, "gecko", "")), "threads");
    ck_assert_uint_eq(json_array_size(threads), 3);
    for (size_t i = 0; i < json_array_size(threads); i++) {
        json_t *stacks = at(json_array_get(threads, i), "stackTable.data");
        must(json_array_size(stacks) > 10);
        for (size_t stack = 0; stack < json_array_size(stacks); stack++) {
            json_t *prefix = at(json_array_get(stacks, stack), "1");
            must(json_is_null(prefix) || json_integer_value(prefix) < (json_int_t)stack);
        }
    }
}

TEST(in_a_picture_narrow_threads_do_not_cover_the_wide_ones_between_them)
{
    const struct index *index =
        load_script("0 +a 9000 -a @2:x 0 +b 1 -b @3:wide 0 +c 9000 -c @4:y 0 +b 1 -b");
    const char *block = strstr(exported(index, "svg", "width=1020"), "2 too narrow");
    must(block);
    must(text_starts_with(strstr(block, "<rect"),
                          "<rect class=\"plain\" x=\"1009.9\" y=\"70\" width=\"0.5\""));
}
