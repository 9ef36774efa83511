// The tree table's pages, and finding a path by a search or by its method.
#include "tests/unit/support/replies.h"

#include <inttypes.h>

#define SAMPLE "0 +a 1 +b 3 +c 7 -c 7 +a 15 +c 31 -c 31 -a 31 -b 31 +c 63 -c 63 -a"

static int64_t selected_cell(json_t *reply, const char *table, const char *column)
{
    return cell(at(reply, table), column, (size_t)integer_at(reply, "selected"));
}

// The widths in µs of the first `count` matches that `find` leads to.
static const char *widths_found(const char *query, int count)
{
    const struct index *index = load_script(SAMPLE);
    const char *widths = "";
    const char *from = "";
    while (count--) {
        json_t *reply = ask(index, &flame_report, text_of("width=0&%s%s", query, from));
        widths = text_of("%s %" PRId64, widths, selected_cell(reply, "nodes", "width_ns") / 1000);
        from = text_of("&select=%" PRId64 "&method=t.%s", selected_cell(reply, "nodes", "key"),
                       frame_name(reply, selected_cell(reply, "nodes", "frame")));
    }
    return widths + 1;
}

TEST(find_goes_from_the_heaviest_match_to_the_lightest_and_round_again)
{
    expect_text(widths_found("search=t.c&find=next", 4), "32 16 4 32");
    expect_text(widths_found("search=t.c&find=previous", 4), "4 16 32 4");
    expect_text(widths_found("search=t.[ab]&find=next&inverted=true", 3), "9 2 9");
    json_t *reply = ask(load_script(SAMPLE), &flame_report, "search=nothing&find=next");
    expect_text(json_at(reply, "selected"), "null");
}

TEST(a_method_selects_its_heaviest_path_unless_the_key_exists)
{
    expect_text(widths_found("method=t.c", 1), "32");
    expect_text(widths_found("method=t.c&select=1", 1), "32");
}

TEST(a_method_without_self_time_is_found_above_its_callee)
{
    const struct index *index = load_script("0 +a +b 5 -b -a");
    expect_text(tree(index, "width=0&inverted=true&mode=sampled&method=t.a"), "b 5 5\n  a 5 0\n");
}

TEST(a_page_has_the_ancestors_of_its_rows_and_names_the_open_rows)
{
    const struct index *index = load_script(SAMPLE);
    int64_t key = cell(at(ask(index, &flame_report, ""), "nodes"), "key", 3);
    json_t *reply =
        ask(index, &flame_report, text_of("width=0&open=%" PRId64 "&offset=4&limit=1", key));
    expect_text(json_at(reply, "table"),
                text_of("{'row_count':6,'max_depth':3,'row':[0,2,3,4],'end_row':[6,6,5,5],"
                        "'open_key':[%" PRId64 "],'open_row':[3]}",
                        key));
}

TEST(every_box_of_a_random_flame_graph_is_a_row_that_its_key_leads_to)
{
    const struct index *index = load(encode(random_trace(11, 400, UNBALANCED), "regular"));
    for (int inverted = 0; inverted < 2; inverted++) {
        json_t *nodes =
            at(ask(index, &flame_report, text_of("width=4000&inverted=%d", inverted)), "nodes");
        size_t count = json_array_size(at(nodes, "key"));
        ck_assert_uint_gt(count, 10);
        for (size_t i = 0; i < count; i += 1 + count / 60) {
            int64_t key = cell(nodes, "key", i);
            if (!key)
                continue;
            json_t *reply =
                ask(index, &flame_report,
                    text_of("width=0&limit=1&inverted=%d&select=%" PRId64, inverted, key));
            ck_assert_int_eq(selected_cell(reply, "nodes", "depth"), cell(nodes, "depth", i));
            ck_assert_int_eq(selected_cell(reply, "nodes", "width_ns"), cell(nodes, "width_ns", i));
            ck_assert_int_eq(selected_cell(reply, "nodes", "start_ns"), cell(nodes, "start_ns", i));
        }
    }
}
