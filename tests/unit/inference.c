// What no field of a trace says: its mode and interval, the app's packages, and categories.
#include "parser/base/random.h"
#include "parser/base/units.h"
#include "parser/synth/example.h"
#include "tests/unit/support/replies.h"

// A sampler whose period varies by 10%, and that finds a third of the stacks unchanged.
static const struct index *sampled(uint32_t thread_count, uint64_t period_us)
{
    struct synth_trace *trace = empty_trace();
    uint64_t seed = period_us;
    uint64_t now_us = 0;
    for (uint32_t sample = 0; sample < 200 * thread_count; sample++) {
        uint32_t thread = 1 + sample % thread_count;
        if (thread == 1)
            now_us += period_us * (95 + random_below(&seed, 11)) / 100;
        bool is_first = sample < thread_count;
        if (!is_first && random_below(&seed, 3) == 0)
            continue;
        for (uint64_t i = is_first ? 5 : 0; i < 10; i++) {
            struct synth_record record = {4 * (i < 5 ? 5 - i : i - 4), now_us * NS_PER_US,
                                          now_us * 500, thread, i < 5 ? SYNTH_EXIT : SYNTH_ENTER};
            must(synth_trace_add_record(trace, record, &last_error));
        }
    }
    return load(encode(trace, "regular"));
}

LOOP_TEST(a_sampled_trace_is_known_with_its_interval, 6)
{
    const int64_t periods_us[] = {170, 1000, 11000};
    int64_t period_ns = periods_us[_i / 2] * 1000;
    const struct index *index = sampled(_i % 2 ? 120 : 1, (uint64_t)periods_us[_i / 2]);
    json_t *metadata = info(index, "");
    expect_text(string_at(metadata, "mode"), "sampled");
    expect_contains(string_at(metadata, "mode_evidence"), "% of records");
    ck_assert_int_le(labs(integer_at(metadata, "interval_ns") - period_ns), period_ns / 20);
    expect_text(json_at(ask(index, &methods_report, ""), "methods.0.calls"), "null");
    expect_text(json_at(ask(index, &flame_report, ""), "nodes.calls"), "null");
}

// One frame comes and goes, so no two records share a time. `next_gap_us` says when.
static json_t *judge_shallow_changes(uint64_t (*next_gap_us)(uint64_t *seed), uint64_t seed)
{
    struct synth_trace *trace = empty_trace();
    struct synth_record record = {.method_id = 4, .thread_id = 1};
    for (int i = 0; i < 200; i++) {
        record.cpu_ns = record.wall_ns += next_gap_us(&seed) * NS_PER_US;
        record.action = i % 2 ? SYNTH_EXIT : SYNTH_ENTER;
        must(synth_trace_add_record(trace, record, &last_error));
    }
    return info(load(encode(trace, "regular")), "");
}

// Each round finds the stack changed or not, at even odds.
static uint64_t sampler_gap_us(uint64_t *seed)
{
    uint64_t gap_us = 0;
    do
        gap_us += 950 + random_below(seed, 101);
    while (random_below(seed, 2));
    return gap_us;
}

static uint64_t even_gap_us(uint64_t *seed)
{
    return 950 + random_below(seed, 101);
}

static uint64_t scattered_gap_us(uint64_t *seed)
{
    return 100 + (random_below(seed, 1000) >> random_below(seed, 5));
}

LOOP_TEST(gaps_at_whole_multiples_show_a_sampler_without_shared_times, 10)
{
    json_t *metadata = judge_shallow_changes(sampler_gap_us, (uint64_t)_i);
    expect_text(string_at(metadata, "mode"), "sampled");
    expect_contains(string_at(metadata, "mode_evidence"), "multiples");
    ck_assert_int_le(labs(integer_at(metadata, "interval_ns") - 1000000), 50000);
    expect_text(string_at(judge_shallow_changes(even_gap_us, (uint64_t)_i), "mode"),
                "instrumented");
    expect_text(string_at(judge_shallow_changes(scattered_gap_us, (uint64_t)_i), "mode"),
                "instrumented");
}

#define LOOKS_SAMPLED "0 +a +b +c +d +e +f 1000 -f -e -d +g +h +i 2000 -i -h -g -c -b"

static const struct {
    const char *records;
    const char *mode;
} modes[] = {
    {LOOKS_SAMPLED " -a", "sampled"},
    {LOOKS_SAMPLED " !a", "instrumented"},
    {LOOKS_SAMPLED " -a -z", "instrumented"},
    {LOOKS_SAMPLED " +z -z -a", "instrumented"},
    {"0 +a 900 +b 2100 -b 3000 -a", "instrumented"}, // A slow device.
    {"0 +a 5 -a", "instrumented"},
    {"0 +a @2:io 5 +b", "unknown"},
    {"", "unknown"},
};

LOOP_TEST(a_sign_that_sampling_never_shows_settles_the_mode, COUNT_OF(modes))
{
    json_t *metadata = info(load_script(modes[_i].records), "");
    expect_text(string_at(metadata, "mode"), modes[_i].mode);
    must(json_is_null(at(metadata, "interval_ns")) == (strcmp(modes[_i].mode, "sampled") != 0));
}

TEST(the_user_may_override_mode_and_interval)
{
    const struct index *index = load_script("0 +a 5 -a");
    expect_text(json_at(info(index, "mode=sampled&interval=2ms"), "mode"), "'sampled'");
    expect_text(json_at(info(index, "mode=sampled&interval=2ms"), "interval_ns"), "2000000");
    expect_text(table(index, "mode=sampled"), "a 5 5\n");
}

static const char *category_of(const char *method, const char *query)
{
    const struct index *index = load_script(text_of("0 +%s 5 -%s", method, method));
    return string_at(ask(index, &methods_report, query), "methods.0.category");
}

static const char *const categories[][2] = {
    {"android.os.MessageQueue.nativePollOnce", "idle"},
    {"android.os.MessageQueue.next", "android"},
    {"java.lang.Object.wait", "blocked"},
    {"java.lang.Object.waitFor", "java"},
    {"java.lang.Thread.sleep", "blocked"},
    {"sun.misc.Unsafe.park", "blocked"},
    {"jdk.internal.misc.Unsafe.park", "blocked"},
    {"androidx.core.A.b", "androidx"},
    {"android.support.v4.A.b", "androidx"},
    {"android.arch.A.b", "androidx"},
    {"com.android.internal.A.b", "android"},
    {"dalvik.system.A.b", "android"},
    {"libcore.io.A.b", "android"},
    {"javax.net.A.b", "java"},
    {"com.sun.A.b", "java"},
    {"kotlin.A.b", "kotlin"},
    {"kotlinx.coroutines.A.b", "kotlin"},
    {"com.shop.A.b", "app"},
    {"com.shopping.A.b", "other"},
    {"javassist.A.b", "other"},
};

TEST(the_first_rule_that_matches_gives_the_category)
{
    for (size_t i = 0; i < COUNT_OF(categories); i++)
        expect_text(
            text_of("%s %s", categories[i][0], category_of(categories[i][0], "app=com.shop")),
            text_of("%s %s", categories[i][0], categories[i][1]));
}

TEST(packages_that_the_user_names_come_first)
{
    expect_text(category_of("com.android.settings.A.b", "app=org.x,com.android.settings"), "app");
    expect_text(json_at(info(load_script("0 +a"), "app=org.x,com.y&app=z"), "app_packages"),
                "['org.x','com.y','z']");
}

// Calls each of the methods, between spaces, from `caller`.
static const char *called_from(const char *caller, const char *methods)
{
    const char *words = text_of("+%s", caller);
    for (struct span rest = span_of(methods); rest.length;) {
        struct span method = span_split(&rest, ' ');
        int length = (int)method.length;
        words = text_of("%s +%.*s -%.*s", words, length, method.start, length, method.start);
    }
    return text_of("%s -%s", words, caller);
}

static const char *inferred_app(const char *entry_point, const char *others)
{
    const char *words =
        text_of("0 %s %s", called_from("android.app.Activity.performCreate", entry_point),
                called_from("java.lang.Thread.run", others));
    return json_at(info(load_script(words), ""), "app_packages");
}

TEST(whoever_starts_the_tracing_is_of_the_app)
{
    const char *words = "0 +net.big.A.a +net.big.A.b +net.big.A.c +com.small.Main.measure "
                        "+android.os.Debug.startMethodTracing 5";
    expect_text(json_at(info(load_script(words), ""), "app_packages"), "['com.small']");
}

TEST(the_app_is_whose_entry_points_the_framework_calls)
{
    expect_text(
        inferred_app("com.shop.Main.onCreate", "com.big.A.a com.big.A.b com.big.B.c com.big.C.d"),
        "['com.shop']");
}

TEST(failing_that_it_is_the_largest_package_that_is_no_known_library)
{
    expect_text(
        inferred_app("",
                     "okhttp3.A.a okhttp3.A.b okhttp3.A.c com.google.gson.A.a com.google.gson.A.b "
                     "com.google.gson.A.c com.shop.A.a com.shop.A.b org.tiny.A.a"),
        "['com.shop']");
    expect_text(inferred_app("", "java.util.A.a kotlin.A.b"), "[]");
}

TEST(one_owner_under_several_prefixes_is_one_family)
{
    const char *packages =
        inferred_app("org.shop.Main.onCreate", "shop.parts.A.a com.shop.A.a com.other.A.a");
    expect_contains(packages, "'org.shop'");
    expect_contains(packages, "'com.shop'");
    expect_contains(packages, "'shop'");
    must(!strstr(packages, "other"));
}

TEST(under_a_shared_prefix_the_owner_is_the_next_segment)
{
    expect_text(
        inferred_app("com.github.shop.Main.onCreate", "com.github.lib.A.a com.github.lib.A.b"),
        "['com.github.shop']");
}

static struct span example_bytes(void)
{
    CLEANUP(writer_deinit) struct writer out = {0};
    must(writer_init(&out, (struct writer_options){.fd = -1}, &last_error) &&
         write_example_trace(&out, &last_error) && writer_finish(&out, &last_error));
    return joined((struct span){out.memory.items, out.memory.count}, BYTES(""));
}

TEST(the_example_is_a_clean_synthetic_trace_and_always_the_same)
{
    struct span bytes = example_bytes();
    struct span again = example_bytes();
    must(bytes.length == again.length && memcmp(bytes.start, again.start, bytes.length) == 0);
    const struct index *index = load(bytes);
    expect_text(warnings(index), "");
    expect_text(json_at(info(index, ""), "properties.synthetic"), "'true'");
    expect_text(json_at(info(index, ""), "mode"), "'instrumented'");
    expect_contains(json_at(info(index, ""), "app_packages"), "com.example");
}
