// Parameters, the choice of threads and clocks, filters, transforms and the tables of methods.
#include "tests/unit/support/replies.h"

#define IDLE "android.os.MessageQueue.nativePollOnce"

// a calls b, which calls c and then a again; then a calls c.
static const struct index *sample(void)
{
    return load_script("0 +a 1 +b 3 +c 7 -c 7 +a 15 +c 31 -c 31 -a 31 -b 31 +c 63 -c 63 -a");
}

static const char *const malformed_queries[] = {
    "clock=sundial",
    "from=5",
    "from=-1s",
    "from_ns=1.5",
    "to_ns=99999999999999999999",
    "mode=guess",
    "interval=0",
    "sort=size",
    "limit=-1",
    "limit=",
    "width=wide",
    "hide_idle=2",
    "category=nope",
    "transform=a.b",
    "transform=spin:a.b",
    "transform=drop:",
    "theme=neon",
    "select=x",
    "from=2s&to=1s",
    "search=(",
};

LOOP_TEST(a_malformed_parameter_is_wrong_usage, COUNT_OF(malformed_queries))
{
    struct error err = query_refusal(sample(), &methods_report, malformed_queries[_i]);
    expect(err.kind == ERROR_USAGE, "%s: %s", malformed_queries[_i], err.message);
}

TEST(an_unknown_parameter_or_format_is_named)
{
    expect_error(query_refusal(sample(), &methods_report, "colour=red"), ERROR_USAGE,
                 "unknown_parameter", "colour");
    must(!report_find_export("pdf", &last_error) && last_error.kind == ERROR_USAGE);
    expect_contains(last_error.message, "gecko");
}

TEST(what_the_trace_lacks_is_no_match)
{
    const struct index *index = load(encode(script("0 +a 5 -a"), "regular-wall"));
    must(query_refusal(index, &methods_report, "thread=nope").kind == ERROR_NO_MATCH);
    expect_contains(last_error.message, "nope");
    must(query_refusal(index, &methods_report, "clock=cpu").kind == ERROR_NO_MATCH);
    must(query_refusal(index, &flame_report, "clock=waiting").kind == ERROR_NO_MATCH);
}

TEST(threads_are_chosen_by_name_or_id)
{
    const struct index *index =
        load_script("0 +a 1 -a @2:io 0 +b 2 -b @3:io 0 +b 4 -b @4:ui 0 +c 8 -c");
    expect_text(table(index, ""), "a 1 1 x1\n");
    expect_text(table(index, "thread=io"), "b 6 6 x2\n");
    expect_text(table(index, "thread=3&thread=ui"), "c 8 8 x1\nb 4 4 x1\n");
    expect_text(table(index, "thread=io&thread=2"), "b 6 6 x2\n");
    expect_text(table(index, "thread=all"), "c 8 8 x1\nb 6 6 x2\na 1 1 x1\n");
}

TEST(the_default_thread_is_the_processs_own_or_the_busiest)
{
    struct synth_trace *trace = script("@1:main @2:small 0 +a 1 -a @3:busy 0 +b 9 -b");
    expect_text(table(load(encode(trace, "regular")), ""), "b 9 9 x1\n");
    trace->properties = "pid=2\n";
    expect_text(table(load(encode(trace, "regular")), ""), "a 1 1 x1\n");
}

TEST(the_table_sorts_pages_and_searches)
{
    const struct index *index = sample();
    expect_text(table(index, ""), "c 52 52 x3\na 63 9 x2\nb 30 2 x1\n");
    expect_text(table(index, "sort=total"), "a 63 9 x2\nc 52 52 x3\nb 30 2 x1\n");
    expect_text(table(index, "sort=calls&limit=1"), "c 52 52 x3\n");
    expect_text(table(index, "sort=name&offset=1&limit=1"), "b 30 2 x1\n");
    expect_text(table(index, "offset=9"), "");
    expect_text(table(index, "search=T\\.[AB]$"), "a 63 9 x2\nb 30 2 x1\n");
    expect_text(json_at(ask(index, &methods_report, "limit=1"), "method_count"), "3");
    expect_text(json_at(ask(index, &methods_report, "limit=1"), "total_ns"), "63000");
}

TEST(the_table_locates_a_row_outside_its_page)
{
    const struct index *index = sample();
    expect_text(json_at(ask(index, &methods_report, "limit=1&locate=t.b"), "located_offset"), "2");
    expect_text(json_at(ask(index, &methods_report, "sort=name&locate=t.b"), "located_offset"),
                "1");
    expect_text(json_at(ask(index, &methods_report, "search=t.a&locate=t.b"), "located_offset"),
                "null");
}

TEST(a_part_of_a_name_with_brackets_is_not_read_as_a_pattern)
{
    const struct index *index = load_script("0 +[ab] 1 -[ab] +a 3 -a");
    expect_text(table(index, "search= [ab] "), "[ab] 1 1 x1\n");
    expect_text(table(index, "search=\\.[ac]"), "a 2 2 x1\n");
}

TEST(a_dollar_inside_a_searched_name_is_not_an_anchor)
{
    const struct index *index = load_script("0 +a$b 1 -a$b +a 3 -a");
    expect_text(table(index, "search=a$b"), "a$b 1 1 x1\n");
    expect_text(table(index, "search=a\\$b$"), "a$b 1 1 x1\n");
    expect_text(table(index, "search=a$"), "a 2 2 x1\n");
    expect_text(table(index, "search=(x$|a$)"), "a 2 2 x1\n");
    index = load_script("0 +j$.util.A$-CC.f 1");
    for (const char *const *pattern = (const char *[]){"j$.util", "A$-CC", "A$.*f$", NULL};
         *pattern; pattern++)
        expect_text(table(index, text_of("search=%s", *pattern)), "j$.util.A$-CC.f 0 0 x1\n");
}

TEST(a_search_that_would_take_too_long_is_refused)
{
    const char *name = "t.aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa_";
    struct error err =
        query_refusal(load_script(text_of("0 +%s 5", name)), &methods_report, "search=(a|aa)+$");
    expect_contains(err.message, "pattern");
}

TEST(one_method_has_its_callers_and_callees)
{
    json_t *reply = ask(sample(), &method_report, "method=t.c");
    expect_text(json_at(reply, "method.total_cpu_ns"), "52000");
    expect_text(rows_text(at(reply, "callers")), "a 48 48 x2\nb 4 4 x1\n");
    expect_text(json_at(reply, "callee_count"), "0");
    reply = ask(sample(), &method_report, "method=t.a&limit=1");
    expect_text(json_at(reply, "method.total_ns"), "63000");
    expect_text(rows_text(at(reply, "callers")), "b 24 8 x1\n");
    expect_text(rows_text(at(reply, "callees")), "c 48 48 x2\n");
    expect_text(json_at(reply, "callee_count"), "2");
    expect_text(json_at(ask(sample(), &method_report, "method=t.b&from=40us"), "method"), "null");
}

static const struct {
    const char *query;
    const char *tree;
    int64_t filtered_us;
} transforms[] = {
    {"transform=focus:t.b", "b 30 2 x1\n  a 24 8 x1\n    c 16 16 x1\n  c 4 4 x1\n", 33},
    {"transform=focus:t.c", "c 52 52 x3\n", 11},
    {"transform=merge:t.b", "a 63 3 x1\n  c 36 36 x2\n  a 24 8 x1\n    c 16 16 x1\n", 0},
    {"transform=merge:t.a", "c 32 32 x1\nb 30 10 x1\n  c 20 20 x2\n", 1},
    {"transform=collapse:t.b", "a 63 1 x1\n  c 32 32 x1\n  b 30 30 x1\n", 0},
    {"transform=drop:t.c", "a 11 1 x1\n  b 10 2 x1\n    a 8 8 x1\n", 52},
    {"transform=drop:t.b&transform=merge:t.c", "a 33 33 x1\n", 30},
    {"transform=merge:t.b&transform=drop:t.b",
     "a 63 3 x1\n  c 36 36 x2\n  a 24 8 x1\n    c 16 16 x1\n", 0},
    {"transform=recursion:t.a", "a 63 9 x2\n  c 48 48 x2\n  b 6 2 x1\n    c 4 4 x1\n", 0},
};

LOOP_TEST(a_transform_reshapes_the_tree, COUNT_OF(transforms))
{
    expect_text(tree(sample(), transforms[_i].query), transforms[_i].tree);
    ck_assert_int_eq(integer_at(ask(sample(), &flame_report, transforms[_i].query), "filtered_ns"),
                     transforms[_i].filtered_us * 1000);
}

TEST(a_transform_names_all_overloads_or_one)
{
    const struct index *index =
        load_script("0 +a 1 +t.b(I)V 3 -t.b(I)V 4 +t.b(J)V 8 -t.b(J)V 9 -a");
    expect_text(tree(index, "transform=drop:t.b"), "a 3 3 x1\n");
    expect_text(tree(index, "transform=drop:t.b(I)V"), "a 7 3 x1\n  b 4 4 x1\n");
}

TEST(hiding_idle_time_keeps_the_input_events_that_are_handled_inside_the_poll)
{
    const struct index *index = load_script("0 +a 10 +" IDLE " 50 +b 60 -b 70 -" IDLE " 75 -a");
    expect_text(tree(index, "hide_idle=true"), "a 25 15 x1\n  b 10 10 x1\n");
    expect_text(json_at(ask(index, &flame_report, "hide_idle=true"), "idle_ns"), "50000");
    expect_text(tree(index, "hide_idle=true&from=5us&to=45us"), "a 5 5 x0\n");
    expect_text(json_at(ask(index, &flame_report, "hide_idle=true&from=5us&to=55us"), "idle_ns"),
                "40000");
}

TEST(assumed_time_is_left_out_and_reported)
{
    struct synth_trace *trace = script("0 +a @2:io 10 +b 30 +c 40 -c end=100");
    trace->properties = "pid=4242\n"; // Not the id of main, so the table does not say who lived.
    const struct index *index = load(encode(trace, "regular"));
    expect_text(table(index, "mode=sampled&thread=all"), "a 100 100\nb 30 20\nc 10 10\n");
    expect_text(tree(index, "mode=sampled&thread=io&hide_assumed=false"),
                "b 90 80 unfinished assumed\n  c 10 10\n");
    expect_text(json_at(ask(index, &flame_report, "mode=sampled&thread=all"), "assumed_ns"),
                "60000");
    expect_text(
        json_at(ask(index, &flame_report, "mode=sampled&thread=io&from=70us"), "assumed_ns"),
        "30000");
    expect_text(json_at(ask(index, &timeline_report, "mode=sampled&thread=io"), "assumed_from_ns"),
                "40000");
    expect_text(json_at(ask(index, &timeline_report, "mode=sampled"), "assumed_from_ns"), "null");
}

TEST(other_categories_give_their_time_to_the_nearest_kept_caller)
{
    const struct index *index = load_script(
        "0 +android.A.x 1 +a 3 +java.B.y 7 +b 15 -b 16 -java.B.y 17 -a 18 -android.A.x");
    expect_text(tree(index, "app=t&category=app"), "a 16 8 x1\n  b 8 8 x1\n");
    expect_text(calls(index, "app=t&category=app"), "0: a 1-17\n1: b 7-15\n");
    expect_text(table(index, "app=t&category=java,android"),
                "java.B.y 13 13 x1\nandroid.A.x 18 5 x1\n");
    json_t *reply = ask(index, &flame_report, "app=t&category=app");
    expect_text(json_at(reply, "filtered_ns"), "2000");
    expect_text(json_at(reply, "categories.java"), "5000");
}
