// Seeded properties of the reader of benchmark results, and the matching of budgets.
#include "parser/base/random.h"
#include "parser/results/budget.h"
#include "tests/unit/support/test.h"

#include <jansson.h>

enum { MAX_BENCHMARKS = 4, MAX_RUNS = 6 };

struct sample {
    json_t *document;
    struct measurements expected;
};

static void sample_deinit(struct sample *sample)
{
    json_decref(sample->document);
    measurements_deinit(&sample->expected);
}

static json_t *random_runs(struct sample *sample, const char *benchmark, const char *metric,
                           uint64_t *seed)
{
    json_t *runs = json_array();
    for (uint64_t count = 1 + random_below(seed, MAX_RUNS); count--;) {
        const double value = random_normal(seed) * pow(10, (double)random_below(seed, 12) - 2);
        const bool is_whole = random_below(seed, 3) == 0;
        json_array_append_new(runs, is_whole ? json_integer(llround(value)) : json_real(value));
        must(measurements_add(&sample->expected, benchmark, metric, "",
                              is_whole ? (double)llround(value) : value, &last_error));
    }
    return runs;
}

// A third of the samples have the first layout, which is a bare array.
static void sample_init(struct sample *sample, uint64_t *seed)
{
    static const char *const prefixes[] = {"", "EMULATOR_", "DEBUGGABLE_EMULATOR_UNLOCKED_"};
    static const char *const tests[] = {"cold", "sort[size=1.5]", "ü \"[0]\"", "a:b"};
    *sample = (struct sample){json_array(), {.items = {0}}};
    const bool is_bare = random_below(seed, 3) == 0;
    for (uint64_t i = 0, count = 1 + random_below(seed, MAX_BENCHMARKS); i < count; i++) {
        const char *name = text_of("a.B.%s", tests[i]);
        json_t *entry = json_pack("{s:s+, s:s, s:[i]}", "name",
                                  prefixes[random_below(seed, COUNT_OF(prefixes))], tests[i],
                                  "className", "a.B", "unknown", 1);
        json_t *runs = random_runs(sample, name, "timeNs", seed);
        json_object_update_new(entry, is_bare ? json_pack("{s:i, s:o}", "nanos", 1, "runs", runs)
                                              : json_pack("{s:{s:{s:o}, s:{s:o}}}", "metrics",
                                                          "timeNs", "runs", runs, "my %", "runs",
                                                          random_runs(sample, name, "my %", seed)));
        json_array_append_new(sample->document, entry);
    }
    if (!is_bare)
        sample->document = json_pack("{s:{s:{s:s}}, s:o}", "context", "build", "model", "Phone",
                                     "benchmarks", sample->document);
}

static bool read_text(struct results *results, const char *text, size_t length)
{
    struct memory_file file = {(const uint8_t *)text, length};
    return results_init(results, input_from_memory(&file), &last_error);
}

static const char *saved(const json_t *document, size_t flags)
{
    return keep(json_dumps(document, flags), free);
}

LOOP_TEST(results_give_their_runs_exactly_however_they_are_written, 40)
{
    uint64_t seed = (uint64_t)_i;
    CLEANUP(sample_deinit) struct sample sample;
    sample_init(&sample, &seed);
    const char *const texts[] = {
        saved(sample.document, JSON_COMPACT),
        text_of(BYTE_ORDER_MARK "\r\n%s\r\n",
                saved(sample.document, JSON_INDENT(2) | JSON_SORT_KEYS | JSON_ENSURE_ASCII))};
    for (size_t k = 0; k < COUNT_OF(texts); k++) {
        CLEANUP(results_deinit) struct results results;
        must(read_text(&results, texts[k], strlen(texts[k])));
        must(starts_as_results(span_of(texts[k])));
        ck_assert_uint_eq(results.measurements.items.count, sample.expected.items.count);
        for (size_t i = 0; i < sample.expected.items.count; i++) {
            const struct measurement *want = &sample.expected.items.items[i];
            const struct measurement *got =
                measurements_find(&results.measurements, measurements_key(&sample.expected, want));
            must(got && got->runs.count == want->runs.count);
            ck_assert_mem_eq(got->runs.items, want->runs.items, want->runs.count * sizeof(double));
        }
    }
}

LOOP_TEST(results_that_are_cut_off_anywhere_are_refused, 4)
{
    uint64_t seed = (uint64_t)_i;
    CLEANUP(sample_deinit) struct sample sample;
    sample_init(&sample, &seed);
    const char *text = saved(sample.document, JSON_COMPACT);
    for (size_t length = 0; length < strlen(text); length++) {
        CLEANUP(results_deinit) struct results results;
        expect(!read_text(&results, text, length), "%zu bytes were read", length);
        expect_error(last_error, ERROR_DAMAGED, "malformed_results", length ? "line 1" : "empty");
    }
}

LOOP_TEST(a_changed_byte_gives_results_or_a_refusal, 10)
{
    static const char bytes[] = "\"{}[],:-.e09nx\xff";
    uint64_t seed = (uint64_t)_i;
    CLEANUP(sample_deinit) struct sample sample;
    sample_init(&sample, &seed);
    char *text = keep(json_dumps(sample.document, JSON_COMPACT), free);
    const size_t length = strlen(text);
    for (int trial = 0; trial < 200; trial++) {
        char *at = text + random_below(&seed, length);
        const char original = *at;
        *at = bytes[random_below(&seed, sizeof bytes)];
        CLEANUP(results_deinit) struct results results;
        if (read_text(&results, text, length))
            must(results.measurements.items.count > 0);
        else
            must(last_error.kind == ERROR_DAMAGED && text_is_utf8(span_of(last_error.message)));
        *at = original;
    }
}

TEST(a_budget_names_a_metric_and_any_ending_of_a_benchmark)
{
    static const struct {
        const char *budget;
        const char *benchmark;
        const char *metric;
        bool matches;
    } cases[] = {
        {"timeNs=1", "", "timeNs", true},
        {" TIMENS = 1 ", "a.B.c", "timeNs", true},
        {"Ns=1", "a.B.c", "timeNs", false},
        {"totalTimeNs=1", "a.B.c", "timeNs", false},
        {"a.B.c:timeNs=1", "a.B.c", "timeNs", true},
        {"B.c : timeNs=1", "a.B.c", "timeNs", true},
        {"cold:timeNs=1", "a.B.notcold", "timeNs", false},
        {":timeNs=1", "a.B.c", "timeNs", false},
        {"c:timeNs=1", "", "timeNs", false},
        {"c:timeNs=1", "a.B.c[size=1.5]", "timeNs", true},
        {"c[size=1.5,x:y]:timeNs=1", "a.B.c[size=1.5,x:y]", "timeNs", true},
        {"c[size=1]:timeNs=1", "a.B.c[size=2]", "timeNs", false},
        {"5]:timeNs=1", "a.B.c[size=1.5]", "timeNs", false},
        {"Compose:recomposeSumMs=1", "a.B.c", "Compose:recomposeSumMs", true},
        {"c:Compose:recomposeSumMs=1", "a.B.c", "Compose:recomposeSumMs", true},
        {"frameCount=1ms", "a.B.c", "frameCount", false},
        {"heapKb=1ms", "a.B.c", "heapKb", false},
        {"timeNs=1kB", "a.B.c", "timeNs", false},
        {"timeNs <= 1", "a.B.c", "timeNs", true},
        {"fileIoMs=0", "a.B.c", "profiled.fileIoMs", true},
        {"fileIoMs=1", "a.B.c", "profiled.fileIoMs", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct budget budget;
        must(budget_parse(cases[i].budget, &budget, &last_error));
        expect(budget_matches(&budget, cases[i].benchmark, cases[i].metric) == cases[i].matches,
               "%s", cases[i].budget);
    }
}

TEST(a_budget_has_a_number_with_or_without_a_unit)
{
    struct budget budget;
    must(budget_parse("timeNs=1.5 ms", &budget, &last_error));
    ck_assert_double_eq(budget_max_of(&budget, "timeNs"), 1500000);
    must(budget_parse("timeNs=2\u03bcs", &budget, &last_error));
    ck_assert_double_eq(budget_max_of(&budget, "timeNs"), 2000);
    must(budget_parse("heapKb=1.5 mb", &budget, &last_error));
    ck_assert_double_eq(budget_max_of(&budget, "heapKb"), 1536);
    must(budget_parse("frameOverrunMs.P95=-2", &budget, &last_error));
    ck_assert_double_eq(budget_max_of(&budget, "frameOverrunMs.P95"), -2);
    static const char *const bad[] = {"",      "a",     "a=",  "=1",     "a=1,5",
                                      "a=nan", "a=1kg", "a=-", "a=1.2.3"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        expect(!budget_parse(bad[i], &budget, &last_error), "%s", bad[i]);
        expect_error(last_error, ERROR_USAGE, "bad_budget", "METRIC=MAX");
    }
}
