// The rules that rebuild stacks from records. Trees read "name total self xCALLS", in µs.
#include "tests/unit/support/replies.h"

TEST(time_belongs_to_the_stack_between_two_records)
{
    const struct index *index =
        load_script("0 +a 10/8 +b 40/20 -b 45/25 +c 50/26 -c 60/30 +b 70/40 -b 100/45 -a");
    expect_text(tree(index, ""), "a 100 55 x1\n"
                                 "  b 40 40 x2\n"
                                 "  c 5 5 x1\n");
    expect_text(tree(index, "clock=cpu"), "a 45 22 x1\n"
                                          "  b 22 22 x2\n"
                                          "  c 1 1 x1\n");
    expect_text(tree(index, "clock=waiting"), "a 55 33 x1\n"
                                              "  b 18 18 x2\n"
                                              "  c 4 4 x1\n");
    expect_text(warnings(index), "");
}

TEST(waiting_is_never_below_zero)
{
    expect_text(table(load_script("0 +a 10/30 -a"), "clock=waiting"), "a 0 0 x1\n");
}

TEST(time_with_an_empty_stack_belongs_to_no_method)
{
    const struct index *index = load_script("5 +a 15 -a 80 +b 100 -b");
    expect_text(table(index, ""), "b 20 20 x1\n"
                                  "a 10 10 x1\n");
    expect_text(json_at(ask(index, &methods_report, ""), "total_ns"), "30000");
}

TEST(an_earlier_time_counts_as_the_latest_one_seen)
{
    const struct index *index = load_script("0 +a 50 +b 30 -b 60 -a");
    expect_text(table(index, ""), "a 60 60 x1\n"
                                  "b 0 0 x1\n");
    expect_text(warnings(index), "time_stepped_back:1");
}

TEST(the_unused_action_is_skipped_but_counted)
{
    const struct index *index = load_script("0 +a 90 ?b 20 -a end=20");
    expect_text(tree(index, ""), "a 20 20 x1\n");
    expect_text(json_at(info(index, ""), "records"), "3");
    expect_text(warnings(index), "unused_action:1");
}

TEST(an_exception_ends_a_call_as_an_exit_does)
{
    const struct index *index = load_script("0 +a 10 +b 30 !b 35 !a");
    expect_text(tree(index, ""), "a 35 15 x1\n"
                                 "  b 20 20 x1\n");
    expect_text(warnings(index), "");
}

TEST(an_exit_closes_the_innermost_frame_of_its_method_and_all_above)
{
    const struct index *index = load_script("0 +a 10 +a 20 +b 30 +c 45 -a 100 -a");
    expect_text(tree(index, ""), "a 100 65 x1\n"
                                 "  a 35 10 x1\n"
                                 "    b 25 10 x1\n"
                                 "      c 15 15 x1\n");
    expect_text(warnings(index), "missing_exit:2");
}

TEST(an_exit_on_an_empty_stack_becomes_the_caller_of_all_so_far)
{
    const struct index *index = load_script("10 +a 30 -a 35 -b 40 +c 50 -c 60 -d 70 +e 75 -e");
    expect_text(tree(index, ""), "d 50 15 x1 began-before\n"
                                 "  b 25 5 x1 began-before\n"
                                 "    a 20 20 x1\n"
                                 "  c 10 10 x1\n"
                                 "e 5 5 x1\n");
    expect_text(calls(index, ""), "0: d 10-60\n"
                                  "0: e 70-75\n"
                                  "1: b 10-35\n"
                                  "1: c 40-50\n"
                                  "2: a 10-30\n");
    expect_text(warnings(index), "missing_enter:2");
}

TEST(android_17_cannot_name_a_call_that_began_before)
{
    expect_text(tree(load(encode(script("0 +a 20 -a 30 -b"), "android17")), ""),
                "<unknown method> 30 10 x1 began-before\n"
                "  a 20 20 x1\n");
}

TEST(any_other_exit_is_skipped)
{
    const struct index *index = load_script("0 +a 10 -b 30 -a");
    expect_text(table(index, ""), "a 30 30 x1\n");
    expect_text(warnings(index), "stray_exit:1");
}

TEST(open_frames_last_to_the_stated_end_on_the_wall_clock_only)
{
    const struct index *index = load_script("0 +a 10 +b @2:io 20 +c 30 +d end=100");
    expect_text(table(index, "thread=all&sort=total"), "a 100 10 x1\n"
                                                       "b 90 90 x1\n"
                                                       "c 80 10 x1\n"
                                                       "d 70 70 x1\n");
    expect_text(tree(index, "thread=io"), "c 80 10 x1 unfinished\n"
                                          "  d 70 70 x1 unfinished\n");
    expect_text(table(index, "clock=cpu"), "a 10 10 x1\n"
                                           "b 0 0 x1\n");
    expect_text(json_at(info(index, ""), "duration_ns"), "100000");
}

// Thread 7 is listed before main, thread 9 after it, and thread 8 not at all.
static const struct index *load_open_threads(const char *properties, const char *format)
{
    struct synth_trace *trace = script("@7:early 0 +a 10 +b @5:main 0 +m @9:late 20 +c @8 30 +d "
                                       "40 +e end=100");
    trace->properties = properties;
    return load(encode(trace, format));
}

TEST(the_thread_table_tells_ended_threads_from_living_ones)
{
    const char *const properties[] = {"pid=5\n", ""};
    for (size_t i = 0; i < COUNT_OF(properties); i++) {
        const struct index *index = load_open_threads(properties[i], "regular");
        const char *expected = "m 100 100 x1\nc 80 80 x1\na 10 10 x1\nd 10 10 x1\n"
                               "b 0 0 x1\ne 0 0 x1\n";
        expect_text(table(index, "thread=all"), expected);
        expect_text(table(index, "thread=all&hide_assumed=false"), expected);
        expect_text(table(index, "thread=late&mode=sampled"), "c 80 80\n");
        expect_text(tree(index, "thread=early"), "a 10 10 x1\n");
        expect_text(json_at(ask(index, &timeline_report, "thread=early"), "assumed_from_ns"),
                    "null");
    }
}

TEST(without_an_ordered_table_only_a_sampled_threads_last_stack_is_assumed)
{
    const struct index *indexes[] = {load_open_threads("pid=4242\n", "regular"),
                                     load_open_threads("pid=5\n", "android16")};
    for (size_t i = 0; i < COUNT_OF(indexes); i++) {
        expect_text(table(indexes[i], "thread=early&mode=instrumented"),
                    "b 90 90 x1\na 100 10 x1\n");
        expect_text(table(indexes[i], "thread=early&mode=sampled"), "a 10 10\nb 0 0\n");
        expect_text(table(indexes[i], "thread=early&mode=sampled&hide_assumed=false"),
                    "b 90 90\na 100 10\n");
        expect_text(table(indexes[i], "mode=sampled"), "m 100 100\n");
    }
}

TEST(the_latest_record_outlasts_a_shorter_stated_time)
{
    const struct index *index = load_script("0 +a @2:io 20 +c 90 -c end=50");
    expect_text(table(index, ""), "a 90 90 x1\n");
}

#define TWO_OPEN_THREADS "0 +a 10 +b 20 -b @2:io 0 +c 60 -c end=100"

TEST(after_an_overflow_frames_close_at_the_last_record)
{
    const struct index *index = load_script(TWO_OPEN_THREADS " overflow");
    expect_text(table(index, "sort=total"), "a 20 10 x1\n"
                                            "b 10 10 x1\n");
    expect_text(json_at(info(index, ""), "duration_ns"), "60000");
    expect_text(json_at(info(index, ""), "overflow"), "true");
    expect_text(warnings(index), "overflow:1");
}

TEST(in_a_truncated_file_frames_close_at_the_last_record)
{
    const struct index *index = load(without_last(encode(script(TWO_OPEN_THREADS), "regular"), 14));
    expect_text(table(index, "sort=total"), "a 20 10 x1\n"
                                            "b 10 10 x1\n");
    expect_text(json_at(info(index, ""), "truncated"), "true");
    expect_text(warnings(index), "truncated:1");
}

TEST(without_a_wall_clock_cpu_time_is_the_axis)
{
    const struct index *index =
        load(encode(script("0 +a 50/10 +b 90/25 -b end=100"), "regular-cpu"));
    expect_text(calls(index, ""), "0: a 0-25\n"
                                  "1: b 10-25\n");
    expect_text(json_at(info(index, ""), "clocks"), "['cpu']");
    expect_text(json_at(info(index, ""), "duration_ns"), "25000");
}

TEST(total_time_counts_a_recursive_method_once)
{
    expect_text(table(load_script("0 +a 10 +b 20 +a 50 -a 60 -b 70 -a"), "sort=total"),
                "a 70 50 x2\n"
                "b 50 20 x1\n");
}

TEST(a_range_is_half_open_and_prorates_cpu_time)
{
    const struct index *index =
        load_script("0 +a 100/50 +b 200/60 -b 200/60 +c 300/160 -c 400/160 -a");
    expect_text(tree(index, "from=50us&to=200us"), "a 150 50 x0\n"
                                                   "  b 100 100 x1\n");
    expect_text(tree(index, "from=50us&to=150us&clock=cpu"), "a 30 25 x0\n"
                                                             "  b 5 5 x1\n");
    expect_text(tree(index, "from_ns=200000&to_ns=200001"), "a 0.001 0 x0\n"
                                                            "  c 0.001 0.001 x1\n");
}

TEST(a_32_bit_clock_wraps)
{
    const struct index *index = load_script("4294967000/0 +a 4294968000/10 -a end=0");
    expect_text(calls(index, "from_ns=4294967000000"), "0: a 4294967000-4294968000\n");
    expect_text(warnings(index), "clock_wrapped:1");
}

TEST(a_stack_of_100000_frames_needs_no_recursion)
{
    struct synth_trace *trace = script("0 +a");
    for (uint64_t i = 1; i < 200000; i++) {
        struct synth_record record = {4, 1000 * i, 1000 * i, 1,
                                      i < 100000 ? SYNTH_ENTER : SYNTH_EXIT};
        must(synth_trace_add_record(trace, record, &last_error));
    }
    const struct index *index = load(encode(trace, "regular"));
    expect_text(table(index, ""), "a 199999 199999 x100000\n");
    expect_text(tree(index, "transform=recursion:t.a"), "a 199999 199999 x100000\n");
    expect_text(json_at(ask(index, &flame_report, "top_row=50000&rows=2"), "nodes.width_ns"),
                "[99999000,99997000]");
    expect_text(calls(index, "top_row=50000&rows=1"), "50000: a 50000-149999\n");
    expect_text(json_at(ask(index, &timeline_report, ""), "deeper"), "true");
    expect_text(json_at(ask(index, &flame_report, "inverted=true&rows=2"), "nodes.width_ns"),
                "[199999000,199997000]");
}

// A gap of more than 2^30 ticks takes two places in a block, so try it at each place near the end.
LOOP_TEST(a_very_long_gap_counts_wherever_it_falls_in_a_block, 6)
{
    const char *words = "0 +outer";
    size_t short_calls = 253 + (size_t)_i / 2;
    for (size_t i = 0; i < short_calls; i++)
        words = text_of("%s +short -short", words);
    words =
        text_of("%s%s +long 2000000000 -long 4000000000 -outer", words, _i % 2 ? " -stray" : "");
    expect_text(table(load_script(words), "sort=total&mode=instrumented"),
                text_of("outer 4000000000 2000000000 x1\n"
                        "long 2000000000 2000000000 x1\n"
                        "short 0 0 x%zu\n",
                        short_calls));
}
