// A merged tree must hold the plain sums of the trees that went into it, in whatever order.
#include "parser/query/tree_merge.h"
#include "parser/query/selection_tree.h"
#include "tests/unit/support/replies.h"

enum { TRACE_COUNT = 5 };

static void add_trace(struct tree_merge *merge, const struct index *index,
                      struct merge_options options)
{
    CLEANUP(query_deinit) struct query query;
    query_init(&query);
    CLEANUP(selection_deinit) struct selection selection = {0};
    CLEANUP(tree_deinit) struct tree tree = {0};
    must(selection_init(&selection, index, &query, DEFAULT_ALL_THREADS, &last_error) &&
         tree_init(&tree, &selection, &last_error));
    must(keep(tree_merge_add(merge, &tree, options, &last_error), free));
}

// Gives one column to an ordinary report.
static const char *report_of(const struct tree_merge *merge, size_t column, uint64_t divisor,
                             const struct report *report)
{
    CLEANUP(query_deinit) struct query query;
    query_init(&query);
    query.limit = 0;
    CLEANUP(frames_deinit) struct frames frames = {0};
    CLEANUP(tree_deinit)
    struct tree tree = {.frames = &frames,
                        .timing = {.clock = CLOCK_WALL, .mode = MODE_INSTRUMENTED}};
    CLEANUP(writer_deinit) struct writer out = {0};
    must(tree_merge_list_frames(merge, &frames, &last_error) &&
         tree_merge_fill_tree(merge, column, divisor, &tree, &last_error) &&
         writer_init(&out, (struct writer_options){.fd = -1}, &last_error) &&
         report->write_tree(&tree, &query, &out, &last_error) && writer_finish(&out, &last_error));
    return text_of("%.*s", (int)out.memory.count, out.memory.items);
}

static const char *folded(const struct tree_merge *merge, size_t column, uint64_t divisor)
{
    return report_of(merge, column, divisor, report_find_export("folded", &last_error));
}

// The sum of one field over the rows with this name.
static int64_t sum_of(json_t *const *replies, const char *name, const char *field)
{
    int64_t sum = 0;
    for (size_t trace = 0; trace < TRACE_COUNT; trace++) {
        json_t *rows = at(replies[trace], "methods");
        for (size_t i = 0; i < json_array_size(rows); i++)
            if (strcmp(string_at(json_array_get(rows, i), "name"), name) == 0)
                sum += integer_at(json_array_get(rows, i), field);
    }
    return sum;
}

TEST(merged_random_traces_equal_the_sum_of_their_tables_in_any_order)
{
    static const char *const fields[] = {"calls", "self_ns", "total_ns"};
    for (uint64_t seed = 1; seed <= 8; seed++) {
        const struct index *indexes[TRACE_COUNT];
        json_t *replies[TRACE_COUNT];
        int64_t total_ns = 0;
        for (size_t i = 0; i < TRACE_COUNT; i++) {
            indexes[i] = load(encode(random_trace(10 * seed + i, 400, UNBALANCED), "regular"));
            replies[i] = ask(indexes[i], &methods_report, "thread=all&limit=0");
            total_ns += integer_at(replies[i], "total_ns");
        }
        CLEANUP(tree_merge_deinit) struct tree_merge merge = {0};
        must(tree_merge_init(&merge, 2, &last_error));
        for (size_t i = 0; i < TRACE_COUNT; i++) {
            add_trace(&merge, indexes[i], (struct merge_options){.column = 0});
            add_trace(&merge, indexes[(seed + 2 * i) % TRACE_COUNT],
                      (struct merge_options){.column = 1});
        }
        expect_text(folded(&merge, 1, 1), folded(&merge, 0, 1));
        json_t *merged = parsed(report_of(&merge, 0, 1, &methods_report));
        ck_assert_int_eq(integer_at(merged, "total_ns"), total_ns);
        json_t *rows = at(merged, "methods");
        must(json_array_size(rows) > 5);
        for (size_t i = 0; i < json_array_size(rows); i++) {
            json_t *row = json_array_get(rows, i);
            for (size_t field = 0; field < COUNT_OF(fields); field++)
                ck_assert_int_eq(integer_at(row, fields[field]),
                                 sum_of(replies, string_at(row, "name"), fields[field]));
        }
    }
}

TEST(a_column_has_only_its_own_paths_and_can_give_means)
{
    CLEANUP(tree_merge_deinit) struct tree_merge merge = {0};
    must(tree_merge_init(&merge, 2, &last_error));
    add_trace(&merge, load_script("0 +a 10 +b 30 -b -a"), (struct merge_options){.column = 0});
    add_trace(&merge, load_script("0 +a 30 -a"), (struct merge_options){.column = 0});
    add_trace(&merge, load_script("0 +c 5 -c"), (struct merge_options){.column = 1});
    expect_text(folded(&merge, 0, 2), "merged;t.a 20000\nmerged;t.a;t.b 10000\n");
    expect_text(folded(&merge, 1, 1), "merged;t.c 5000\n");
}

TEST(pool_threads_merge_and_a_light_path_counts_for_its_caller)
{
    CLEANUP(tree_merge_deinit) struct tree_merge merge = {0};
    must(tree_merge_init(&merge, 1, &last_error));
    add_trace(&merge, load_script("@2:pool-1 0 +a 10 +b 11 -b -a @3:pool-2 0 +a 20 -a"),
              (struct merge_options){.keeps_threads = true, .min_ns = 2000});
    expect_text(folded(&merge, 0, 1), "merged;pool-*;t.a 31000\n");
}
