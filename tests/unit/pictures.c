// The viewer's replies: the flame graph, the timeline and the thread tracks.
#include "parser/base/random.h"
#include "tests/unit/support/replies.h"

#include <inttypes.h>

#define SAMPLE "0 +a 1 +b 3 +c 7 -c 7 +a 15 +c 31 -c 31 -a 31 -b 31 +c 63 -c 63 -a"
#define NARROW                                                                                     \
    "0 +a 10 +wide 9000 -wide 9001 +x 9003 +deep 9004 -deep 9005 -x 9006 +y 9008 -y 10000 -a"

static int64_t key_of(const struct index *index, const char *query, size_t node)
{
    return cell(at(ask(index, &flame_report, query), "nodes"), "key", node);
}

TEST(the_flame_is_depth_first_with_the_heaviest_child_first)
{
    const struct index *index = load_script(SAMPLE);
    expect_text(tree(index, ""), "a 63 1 x1\n"
                                 "  c 32 32 x1\n"
                                 "  b 30 2 x1\n"
                                 "    a 24 8 x1\n"
                                 "      c 16 16 x1\n"
                                 "    c 4 4 x1\n");
    json_t *reply = ask(index, &flame_report, "");
    expect_text(json_at(reply, "nodes.parent"), "[-1,0,0,2,3,2]");
    expect_text(json_at(reply, "nodes.start_ns"), "[0,0,32000,32000,32000,56000]");
    expect_text(json_at(reply, "nodes.children"), "[2,0,2,1,0,0]");
    expect_text(json_at(reply, "deeper"), "false");
}

TEST(a_clock_that_the_trace_lacks_is_null)
{
    const struct index *index = load(encode(script(SAMPLE), "regular-wall"));
    expect_text(json_at(ask(index, &flame_report, ""), "nodes.total_cpu_ns"), "null");
    expect_text(json_at(ask(index, &timeline_report, ""), "calls.cpu_ns"), "null");
    expect_text(json_at(ask(index, &timeline_report, "tracks=true"), "tracks.0.cpu"), "null");
}

TEST(bottom_up_starts_from_self_time_and_goes_to_callers)
{
    expect_text(tree(load_script(SAMPLE), "inverted=true"), "c 52 52 x3\n"
                                                            "  a 48 0 x2\n"
                                                            "    b 16 0 x1\n"
                                                            "      a 16 0 x1\n"
                                                            "  b 4 0 x1\n"
                                                            "    a 4 0 x1\n"
                                                            "a 9 9 x2\n"
                                                            "  b 8 0 x1\n"
                                                            "    a 8 0 x1\n"
                                                            "b 2 2 x1\n"
                                                            "  a 2 0 x1\n");
}

TEST(the_callers_of_a_method_share_its_total_time)
{
    const struct index *index = load_script(SAMPLE);
    expect_text(tree(index, "callers_of=t.b"), "b 30 30 x1\n  a 30 0 x1\n");
    expect_text(json_at(ask(index, &flame_report, "callers_of=t.a"), "total_ns"), "63000");
}

TEST(narrow_siblings_merge_into_a_block_until_zoomed_in)
{
    const struct index *index = load_script(NARROW);
    expect_text(tree(index, "width=100"), "a 10000 1004 x1\n"
                                          "  wide 8990 8990 x1\n"
                                          "  (2 more) 6\n");
    expect_text(tree(index, "width=100&left_ns=8991000&right_ns=8993000"), "a 10000 1004 x1\n"
                                                                           "  x 4 3 x1\n");
}

TEST(rows_are_a_window_over_the_depth)
{
    const struct index *index = load_script(SAMPLE);
    expect_text(tree(index, "top_row=1&rows=1"), "  c 32 32 x1\n  b 30 2 x1\n");
    expect_text(json_at(ask(index, &flame_report, "top_row=1&rows=1"), "nodes.parent"), "[-1,-1]");
    expect_text(json_at(ask(index, &flame_report, "rows=3"), "deeper"), "true");
    expect_text(json_at(ask(index, &flame_report, "rows=4"), "deeper"), "false");
    expect_text(calls(index, "top_row=2&rows=1"), "2: c 3-7\n2: a 7-31\n");
}

TEST(a_selected_node_is_sent_however_narrow)
{
    const struct index *index = load_script(NARROW);
    int64_t deep = key_of(index, "left_ns=8990000&right_ns=8991000", 2);
    json_t *reply = ask(index, &flame_report, text_of("width=100&select=%" PRId64, deep));
    size_t selected = (size_t)integer_at(reply, "selected");
    expect_text(frame_name(reply, cell(at(reply, "nodes"), "frame", selected)), "deep");
    expect_text(json_at(ask(index, &flame_report, "select=1"), "selected"), "null");
}

TEST(a_tree_table_gets_the_children_of_open_nodes)
{
    const struct index *index = load_script(SAMPLE);
    expect_text(tree(index, "width=0"), "a 63 1 x1\n");
    expect_text(tree(index, text_of("width=0&open=%" PRId64, key_of(index, "", 0))),
                "a 63 1 x1\n  c 32 32 x1\n  b 30 2 x1\n");
    expect_text(tree(index, text_of("width=0&select=%" PRId64, key_of(index, "", 3))),
                "a 63 1 x1\n  c 32 32 x1\n  b 30 2 x1\n    a 24 8 x1\n    c 4 4 x1\n");
}

TEST(a_key_stands_for_a_path_in_any_view_and_any_trace)
{
    const struct index *index = load_script(SAMPLE);
    const struct index *other = load_script("@1:main @5:io 0 +c 1 -c 2 +a 3 +b 90 -b 91 -a");
    int64_t key = key_of(index, "", 2);
    must(key > 0 && key < INT64_C(1) << 44);
    must(key_of(other, "clock=cpu&from=5us", 1) == key);
    must(cell(at(ask(other, &timeline_report, "top_row=1"), "calls"), "key", 0) == key);
    must(key_of(index, "", 1) != key_of(index, "", 5));
}

TEST(search_marks_frames_and_counts_nested_matches_once)
{
    json_t *reply = ask(load_script(SAMPLE), &flame_report, "search=t\\.[bc]");
    expect_text(json_at(reply, "matches.methods"), "2");
    expect_text(json_at(reply, "matches.total_ns"), "62000");
    expect_text(
        json_at(ask(load_script(NARROW), &flame_report, "search=deep&width=100"), "nodes.flags"),
        "[16,0,16]");
}

TEST(the_only_child_of_a_framework_frame_can_fold)
{
    const struct index *index =
        load_script("0 +android.A.a 1 +java.B.b 2 +c 3 +java.D.d 99 -android.A.a");
    expect_text(json_at(ask(index, &flame_report, ""), "nodes.flags"), "[0,8,0,0]");
    expect_text(json_at(ask(index, &flame_report, "search=B.b"), "nodes.flags"), "[16,16,0,0]");
}

TEST(a_frame_a_tenth_narrower_than_its_row_starts_a_new_one)
{
    const struct index *index =
        load_script("0 +java.A.a 6 +java.B.b 12 +java.C.c 18 +java.D.d 100 -java.A.a");
    expect_text(json_at(ask(index, &flame_report, ""), "nodes.flags"), "[0,8,0,8]");
    const char *picture = exported(index, "svg", "");
    must(strstr(picture, "A.a +1") && strstr(picture, "C.c +1"));
}

TEST(two_calls_in_a_row_stay_two_and_are_not_clipped)
{
    const struct index *index = load_script("0 +a 10 +b 20 -b 20 +b 30 -b 50 +c 60 -c 70 -a");
    expect_text(calls(index, "from=15us&to=25us"), "0: a 0-70\n1: b 10-20\n1: b 20-30\n");
}

TEST(narrow_calls_merge_into_blocks_until_zoomed_in)
{
    const struct index *index = load_script(NARROW);
    expect_text(calls(index, "width=100"), "0: a 0-10000\n1: wide 10-9000\n");
    json_t *blocks = at(ask(index, &timeline_report, "width=100&top_row=1&rows=1"), "blocks");
    expect_text(json_at(blocks, "start_ns"), "[9001000]");
    expect_text(json_at(blocks, "duration_ns"), "[7000]");
    expect_text(calls(index, "width=100&from=9001us&to=9010us"),
                "0: a 0-10000\n1: x 9001-9005\n1: y 9006-9008\n2: deep 9003-9004\n");
}

TEST(the_timeline_marks_calls_that_the_recording_cuts)
{
    struct synth_trace *trace =
        script("@3:ended @1:main 0 +z @2:io 10 +a 20 -a 30 -b 40 +c @3 +d 50 +e end=90");
    const struct index *index = load(encode(trace, "regular"));
    expect_text(json_at(ask(index, &timeline_report, "thread=io&rows=1"), "calls.flags"), "[1,2]");
    expect_text(json_at(ask(index, &timeline_report, "thread=ended&rows=1"), "calls.flags"), "[0]");
    // The packet layout has no thread table to say who lived on.
    expect_text(json_at(ask(load(encode(trace, "android16")), &timeline_report,
                            "thread=io&rows=1&mode=sampled"),
                        "calls.flags"),
                "[1,6]");
    expect_text(json_at(ask(index, &timeline_report, ""), "calls.flags"), "[2]");
}

TEST(a_track_gives_each_columns_top_category_and_cpu_share)
{
    const struct index *index =
        load_script("0 +java.A.a 13 +java.lang.Object.wait 30/13 -java.lang.Object.wait "
                    "30/13 -java.A.a 40/13 +kotlin.B.b 50/23 -kotlin.B.b @2:io 25/0 +android.C.c");
    json_t *reply = ask(index, &timeline_report, "tracks=true&width=5&thread=all");
    expect_text(json_at(reply, "tracks.0"), "{'thread':1,'categories':'422-5','cpu':'93009'}");
    expect_text(json_at(reply, "tracks.1.cpu"), "'00000'");
    must(text_starts_with(string_at(reply, "tracks.1.categories"), "--"));
    must(text_ends_with(string_at(reply, "tracks.1.categories"), "33"));
}

TEST(no_reply_passes_a_megabyte)
{
    struct synth_trace *trace = empty_trace();
    uint64_t seed = 1;
    for (uint64_t i = 0; i < 120000; i++) {
        // Towers of 100 frames with long names, each unlike any other.
        size_t mirror = trace->records.count - 1 - 2 * (i % 100);
        bool enters = i % 200 < 100;
        uint64_t id =
            enters ? 4 * (1 + random_below(&seed, 20000)) : trace->records.items[mirror].method_id;
        struct synth_record record = {id, i * 1000, i * 1000, 1, enters ? SYNTH_ENTER : SYNTH_EXIT};
        must(synth_trace_add_record(trace, record, &last_error));
    }
    for (uint64_t i = 1; i <= 20000; i++)
        must(synth_trace_add_method(trace, 4 * i, text_of("t.m%0100" PRIu64, i), &last_error));
    const struct index *index = load(encode(trace, "regular"));
    const char *queries[] = {"width=4000", "width=4000&inverted=true", "width=4000&tracks=true"};
    for (size_t i = 0; i < 2 * COUNT_OF(queries); i++) {
        const char *reply =
            try_report(index, i % 2 ? &flame_report : &timeline_report, queries[i / 2]);
        must(reply);
        ck_assert_uint_le(strlen(reply), 1000000);
    }
}
