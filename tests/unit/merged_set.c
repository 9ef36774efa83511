// A merged set must hold the plain sums of its traces, in any order and however it came about.
#include "tests/unit/support/replies.h"

enum { TRACE_COUNT = 7 };

// Primes to TRACE_COUNT, which give each of the traces once.
static const size_t strides[] = {1, 3, 6};

static const char *const queries[] = {
    "thread=all",
    "thread=main&clock=cpu",
    "thread=all&from=300us&to=2ms",
    "thread=all&transform=merge:t.m3&transform=drop:t.m5",
    "thread=all&transform=focus:t.m2&transform=recursion:t.m2",
    "thread=all&transform=collapse:t.m4&search=m[1-6]",
};

struct example {
    const struct index *indexes[TRACE_COUNT];
    struct member_name names[TRACE_COUNT];
    const char *query_text;
    const struct query *query;
};

static struct example make_example(uint64_t seed, const char *query)
{
    struct example example = {.query_text = text_of("%s&limit=0", query)};
    must((example.query = try_query(example.query_text)));
    for (size_t i = 0; i < TRACE_COUNT; i++) {
        example.indexes[i] = load(encode(random_trace(10 * seed + i, 300, UNBALANCED), "regular"));
        example.names[i] = (struct member_name){text_of("trace %zu", i), ""};
    }
    return example;
}

static void destroy_set(void *set)
{
    merged_set_deinit(set);
    free(set);
}

// Of the traces from `first` to before `end`. `earlier` may be NULL.
static const struct merged_set *merge(const struct example *example, size_t first, size_t end,
                                      size_t stride, const struct merged_set *earlier)
{
    struct merged_set *set = keep(calloc(1, sizeof *set), destroy_set);
    bool is_taken[TRACE_COUNT] = {0};
    must(merged_set_init(set, SET_MAIN_THREAD, UINT64_MAX, &last_error));
    must(!earlier || (merged_set_take_over(set, earlier, example->names + first, end - first,
                                           is_taken + first, &last_error) &&
                      set->entries.count));
    for (size_t step = 0; step < TRACE_COUNT; step++) {
        const size_t i = (step + 1) * stride % TRACE_COUNT;
        must(i < first || i >= end || is_taken[i] ||
             merged_set_add(set, example->names[i], example->indexes[i], example->query,
                            &last_error));
    }
    must(merged_set_finish(set, &last_error));
    return set;
}

static const char *report_of(const struct example *example, const struct merged_set *set,
                             const struct report *report)
{
    CLEANUP(merged_tree_deinit) struct merged_tree merged = {0};
    CLEANUP(writer_deinit) struct writer out = {0};
    must(merged_tree_init(&merged, set, example->query, &last_error) &&
         writer_init(&out, (struct writer_options){.fd = -1}, &last_error) &&
         report_write_merged(report, &merged, &out, &last_error) &&
         writer_finish(&out, &last_error));
    return text_of("%.*s", (int)out.memory.count, out.memory.items);
}

static json_t *find_row(json_t *reply, const char *name)
{
    json_t *rows = at(reply, "methods");
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (strcmp(string_at(json_array_get(rows, i), "name"), name) == 0)
            return json_array_get(rows, i);
    return NULL;
}

static int compare_times(const void *left, const void *right)
{
    return compare_u64(*(const uint64_t *)left, *(const uint64_t *)right);
}

static int64_t percentile(const uint64_t *sorted, size_t count, size_t percent)
{
    const size_t place = (count - 1) * percent;
    const uint64_t low = sorted[place / 100];
    return (int64_t)(low + (sorted[(place + 99) / 100] - low) * (place % 100) / 100);
}

static void expect_row_sums_up(json_t *merged, json_t *const *replies)
{
    static const char *const fields[] = {"calls", "self_ns", "total_ns"};
    int64_t sums[COUNT_OF(fields)] = {0};
    uint64_t totals[TRACE_COUNT];
    size_t count = 0;
    for (size_t trace = 0; trace < TRACE_COUNT; trace++) {
        json_t *row = find_row(replies[trace], string_at(merged, "name"));
        if (!row)
            continue;
        for (size_t i = 0; i < COUNT_OF(fields); i++)
            sums[i] += integer_at(row, fields[i]);
        totals[count++] = (uint64_t)integer_at(row, "total_ns");
        if (strcmp(string_at(merged, "slowest_trace"), text_of("trace %zu", trace)) == 0)
            ck_assert_int_eq(integer_at(merged, "slowest_ns"), integer_at(row, "total_ns"));
    }
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        ck_assert_int_eq(integer_at(merged, fields[i]), sums[i]);
    must(count && integer_at(merged, "traces") == (int64_t)count);
    qsort(totals, count, sizeof *totals, compare_times);
    ck_assert_int_eq(integer_at(merged, "p50_ns"), percentile(totals, count, 50));
    ck_assert_int_eq(integer_at(merged, "p90_ns"), percentile(totals, count, 90));
    ck_assert_int_eq(integer_at(merged, "slowest_ns"), percentile(totals, count, 100));
}

LOOP_TEST(a_set_equals_the_plain_sum_and_spread_of_its_traces, COUNT_OF(queries))
{
    for (uint64_t seed = 1; seed <= 5; seed++) {
        const struct example example = make_example(seed, queries[_i]);
        json_t *merged =
            parsed(report_of(&example, merge(&example, 0, TRACE_COUNT, 1, NULL), &methods_report));
        json_t *replies[TRACE_COUNT];
        int64_t total_ns = 0;
        for (size_t i = 0; i < TRACE_COUNT; i++) {
            replies[i] = ask(example.indexes[i], &methods_report, example.query_text);
            total_ns += integer_at(replies[i], "total_ns");
            json_t *rows = at(replies[i], "methods");
            for (size_t row = 0; row < json_array_size(rows); row++)
                must(find_row(merged, string_at(json_array_get(rows, row), "name")));
        }
        must(total_ns > 0);
        ck_assert_int_eq(integer_at(merged, "total_ns"), total_ns);
        for (size_t row = 0; row < json_array_size(at(merged, "methods")); row++)
            expect_row_sums_up(json_array_get(at(merged, "methods"), row), replies);
    }
}

LOOP_TEST(a_set_is_the_same_in_any_order_and_when_made_from_an_earlier_one, COUNT_OF(queries))
{
    const struct report *const reports[] = {&methods_report, &flame_report,
                                            report_find_export("folded", &last_error)};
    for (uint64_t seed = 1; seed <= 3; seed++) {
        const struct example example = make_example(seed, queries[_i]);
        const struct merged_set *plain = merge(&example, 2, TRACE_COUNT, 1, NULL);
        for (size_t i = 0; i < COUNT_OF(strides); i++) {
            const struct merged_set *earlier =
                merge(&example, 0, TRACE_COUNT - 2, strides[i], NULL);
            const struct merged_set *sets[] = {
                merge(&example, 2, TRACE_COUNT, strides[i], NULL),
                merge(&example, 2, TRACE_COUNT, strides[i], earlier)};
            for (size_t set = 0; set < COUNT_OF(sets); set++)
                for (size_t report = 0; report < COUNT_OF(reports); report++)
                    expect_text(report_of(&example, sets[set], reports[report]),
                                report_of(&example, plain, reports[report]));
        }
    }
}
