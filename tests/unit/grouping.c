#include "parser/query/grouping.h"
#include "parser/query/selection_tree.h"
#include "tests/unit/support/replies.h"

enum { DEPTH = 2000, ROWS = 500 };

// Walks bottom-up through a method that calls itself, and returns how many rows it got.
static uint32_t rows_within(uint64_t max_steps)
{
    char words[DEPTH * sizeof "2000 +a "] = "";
    char *end = words;
    for (uint32_t i = 0; i < DEPTH; i++)
        end = stpcpy(put_u64(end, i), " +a ");
    CLEANUP(query_deinit) struct query query;
    query_init(&query);
    CLEANUP(selection_deinit) struct selection selection = {0};
    CLEANUP(tree_deinit) struct tree tree = {0};
    CLEANUP(grouping_deinit) struct grouping grouping = {0};
    uint64_t total_ns;
    must(selection_init(&selection, load_script(words), &query, DEFAULT_MAIN_THREAD, &last_error) &&
         tree_init(&tree, &selection, &last_error) &&
         grouping_init(&grouping, &tree, &query, true, &last_error) &&
         grouping_find_first(&grouping, false, &total_ns, &last_error));
    grouping.steps_left = max_steps;
    grouping.end_row = ROWS;
    for (uint32_t row = 0; row < ROWS; row++) {
        grouping.groups.items[0].is_wanted = true;
        must(grouping_keep_wanted(&grouping, &last_error));
        struct group group = grouping.groups.items[0];
        group.box.depth = row;
        if (!grouping_find_below(&grouping, &group, &last_error))
            return row;
    }
    return ROWS;
}

TEST(a_bottom_up_view_past_the_limit_is_refused_within_its_first_rows)
{
    uint64_t needed_steps = DEPTH * ROWS - ROWS * (ROWS - 1) / 2;
    ck_assert_uint_eq(rows_within(needed_steps), ROWS);
    ck_assert_uint_lt(rows_within(needed_steps - DEPTH), 16);
    expect_error(last_error, ERROR_TOO_LARGE, "query_too_costly", "Fold recursion");
}
