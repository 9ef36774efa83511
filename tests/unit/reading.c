// Tables, names and oddities of the file formats, and the warnings that they give.
#include "tests/unit/support/replies.h"

#define NESTED "0 +a 10 +b 30 -b 40 -a"
#define NESTED_TREE "a 40 20 x1\n  b 20 20 x1\n"

static struct span nested(const char *format)
{
    return encode(script(NESTED), format);
}

static const struct index *edited(struct span old, struct span new)
{
    return load(replaced(nested("regular"), old, new));
}

static void expect_nested(const struct index *index, const char *expected_warnings)
{
    expect_text(tree(index, ""), NESTED_TREE);
    expect_text(warnings(index), expected_warnings);
}

// Puts a CR before each LF among the first `count` bytes.
static struct span with_crlf(struct span bytes, size_t count)
{
    struct span result = BYTES("");
    for (size_t i = 0; i < bytes.length; i++)
        result =
            joined(result, i < count && bytes.start[i] == '\n' ? BYTES("\r\n")
                                                               : (struct span){bytes.start + i, 1});
    return result;
}

TEST(info_gives_the_facts_of_the_file)
{
    json_t *metadata =
        info(edited(BYTES("vm=art\n"), BYTES("vm=art\ngc-count=2\nnew-key=a=b\n")), "");
    expect_text(json_at(metadata, "kind"), "'trace'");
    expect_text(json_at(metadata, "clocks"), "['wall','cpu']");
    expect_text(json_at(metadata, "records"), "4");
    expect_text(json_at(metadata, "overflow"), "false");
    expect_text(json_at(metadata, "truncated"), "false");
    expect_text(json_at(metadata, "properties.gc-count"), "'2'");
    expect_text(json_at(metadata, "properties.new-key"), "'a=b'");
    expect_text(json_at(metadata, "threads.0.id"), "1");
    expect_text(json_at(metadata, "threads.0.name"), "'main'");
}

TEST(a_trace_without_records_answers_every_report)
{
    const struct index *index = load_script("end=50");
    expect_text(json_at(info(index, ""), "threads"), "[]");
    expect_text(table(index, ""), "");
    expect_text(tree(index, ""), "");
    expect_text(calls(index, ""), "");
    expect_text(exported(index, "folded", ""), "");
    expect_text(json_at(parsed(exported(index, "gecko", "")), "threads"), "[]");
    expect_contains(exported(index, "svg", ""), "</svg>");
}

TEST(a_14_byte_record_has_both_clocks_whatever_the_summary_says)
{
    expect_text(json_at(info(edited(BYTES("clock=dual"), BYTES("clock=thread-cpu")), ""), "clocks"),
                "['wall','cpu']");
}

TEST(a_single_clock_is_wall_unless_the_summary_says_otherwise)
{
    struct span unnamed = replaced(nested("regular-cpu"), BYTES("clock=thread-cpu\n"), BYTES(""));
    expect_text(json_at(info(load(unnamed), ""), "clocks"), "['wall']");
    expect_text(json_at(info(load(without_last(nested("streaming-v2-cpu"), 5)), ""), "clocks"),
                "['wall']");
}

TEST(blank_lines_and_crlf_in_the_text_part_are_accepted)
{
    expect_nested(edited(BYTES("*methods\n"), BYTES("\n*methods\n\n")), "");
    struct span bytes = nested("regular");
    expect_nested(load(with_crlf(bytes, offset_of(bytes, "SLOW"))), "");
}

TEST(crlf_all_through_the_file_is_undone)
{
    struct span bytes = nested("regular"); // Its record at 10 µs holds the byte of an LF.
    expect_nested(load(with_crlf(bytes, bytes.length)), "crlf_undone:1");
}

TEST(a_partial_last_record_is_ignored)
{
    expect_nested(load(joined(nested("regular"), BYTES("\1\0\4"))), "partial_record:1");
}

TEST(a_streamed_file_ends_with_its_summary)
{
    expect_nested(load(joined(nested("streaming"), BYTES("leftover bytes"))), "trailing_bytes:1");
    expect_nested(load(joined(nested("android16"), BYTES("leftover bytes"))), "trailing_bytes:1");
}

TEST(an_unknown_packet_keeps_all_before_it)
{
    struct span stream = nested("streaming");
    expect_nested(load(with_byte(stream, offset_of(stream, "*version") - 5, 9)),
                  "truncated:1 unknown_packet:1");
    struct span packets = nested("android17");
    expect_nested(load(with_byte(packets, offset_of(packets, "*version") - 3, 9)),
                  "truncated:1 unknown_packet:1");
}

TEST(gzip_may_have_several_members_or_lack_its_end)
{
    struct span bytes = nested("regular");
    struct span rest = {bytes.start + 100, bytes.length - 100};
    expect_nested(load(joined(gzipped(first_bytes(bytes, 100)), gzipped(rest))), "");
    expect_nested(load(gzipped(gzipped(bytes))), "");
    expect_nested(load(without_last(gzipped(bytes), 6)), "gzip_cut:1");
}

TEST(a_malformed_table_line_is_skipped)
{
    expect_nested(edited(BYTES("*end"), BYTES("zz\tt\tc\t()V\n*end")), "bad_table_line:1");
}

TEST(what_no_table_lists_is_shown_by_number)
{
    const struct index *index = load_script("@77 0 +#1f4 10 -#1f4");
    expect_text(table(index, ""), "<unknown method ID 0x1f4> 10 10 x1\n");
    expect_text(json_at(ask(index, &methods_report, ""), "methods.0.signature"), "''");
    expect_text(json_at(info(index, ""), "threads.0.name"), "'thread 77'");
    expect_text(warnings(index), "unknown_method:1 unnamed_thread:1");
}

TEST(a_threads_name_is_all_after_the_first_tab)
{
    expect_text(string_at(info(edited(BYTES("\tmain"), BYTES("\ta\tb c")), ""), "threads.0.name"),
                "a\tb c");
}

TEST(overloads_stay_apart_and_equal_text_is_one_method)
{
    struct synth_trace *trace = script("0 +t.a(I)V 10 -t.a(I)V +t.a(J)V 15 -t.a(J)V +#40 45 -#40");
    must(synth_trace_add_method(trace, 0x40, "t.a(I)V", &last_error));
    const struct index *index = load(encode(trace, "regular"));
    expect_text(table(index, "mode=instrumented"), "a 40 40 x2\n"
                                                   "a 5 5 x1\n");
    expect_text(tree(index, "mode=instrumented"), "a 40 40 x2\n"
                                                  "a 5 5 x1\n");
}

LOOP_TEST(ids_may_be_zero_or_as_large_as_the_format_allows, 3)
{
    const char *formats[] = {"regular", "android16", "android17"};
    uint64_t largest = _i ? UINT64_MAX - 3 : UINT32_MAX - 3;
    const char *id = _i ? "fffffffffffffffc" : "fffffffc";
    struct synth_trace *trace = script(text_of("0 +#0 10 +#%s 30 -#%s 40 -#0", id, id));
    must(synth_trace_add_method(trace, 0, "t.a", &last_error));
    must(synth_trace_add_method(trace, largest, "t.b", &last_error));
    expect_nested(load(encode(trace, formats[_i])), "");
}

TEST(a_later_entry_replaces_an_earlier_one)
{
    struct synth_trace *trace = script("@1:early @1:main 0 +a 10 +old 30 -old 40 -a");
    must(synth_trace_add_method(trace, 8, "t.b", &last_error));
    const struct index *index = load(encode(trace, "streaming"));
    expect_nested(index, "");
    expect_text(json_at(info(index, ""), "threads.0.name"), "'main'");
}

TEST(dalviks_slashes_become_dots)
{
    expect_text(table(load_script("0 +java/lang/A.b(La/B;)V 10 -java/lang/A.b(La/B;)V"), ""),
                "java.lang.A.b 10 10 x1\n");
}

TEST(names_are_repaired_once)
{
    const struct index *pair = edited(BYTES("\tb\t"), BYTES("\t\xed\xa0\xbd\xed\xb8\x80\t"));
    expect_contains(table(pair, ""), "😀 20");
    expect_text(warnings(pair), "");
    const struct index *bad = edited(BYTES("\tb\t"), BYTES("\tx\xffy\t"));
    expect_contains(table(bad, ""), "x\uFFFDy 20");
    expect_text(warnings(bad), "bad_text:1");
}

// Main writes `count` records, one each µs, inside a call that stays open until 10 s.
static struct synth_trace *busy_main_thread(uint64_t count, const char *other_words)
{
    struct synth_trace *trace = script(text_of("0 +a %s end=10000000", other_words));
    for (uint64_t i = 1; i < count; i++) {
        struct synth_record record = {4, 1000 * i, 500 * i, 1, i % 2 ? SYNTH_ENTER : SYNTH_EXIT};
        must(synth_trace_add_record(trace, record, &last_error));
    }
    return trace;
}

static const struct {
    const char *format;
    uint64_t records;
    bool is_stop;
} buffer_cases[] = {
    {"regular", 174762, true},          {"regular", 104857, true},
    {"regular", 131072, true},          {"regular-wall", 262144, true},
    {"regular-wall", 174762, true},     {"android16-file", 174762, true},
    {"regular", 150000, false},         {"regular", 262144, false},
    {"streaming", 174762, false},       {"android16", 174762, false},
    {"regular-v1-wall", 174762, false},
};

LOOP_TEST(a_recording_that_stopped_silently_ends_at_its_last_record, COUNT_OF(buffer_cases))
{
    uint64_t records = buffer_cases[_i].records;
    bool is_stop = buffer_cases[_i].is_stop;
    const struct index *index =
        load(encode(busy_main_thread(records, "@1"), buffer_cases[_i].format));
    expect_text(warnings(index), is_stop ? "thread_buffer_full:1" : "");
    ck_assert_int_eq(integer_at(info(index, ""), "threads.0.wall_ns"),
                     is_stop ? 1000 * ((int64_t)records - 1) : 10000000000);
}

TEST(a_recording_did_not_stop_if_another_thread_has_later_records)
{
    struct synth_trace *trace = busy_main_thread(174762, "@2:io 900000 +b 900010 -b");
    expect_text(warnings(load(encode(trace, "regular"))), "");
}

TEST(records_hold_only_the_low_bits_of_a_wide_thread_id)
{
    struct synth_trace *trace =
        script("@70321:main " NESTED " @135857:other @70340:io 0 +c end=90");
    trace->properties = "pid=70321\n";
    const struct index *index = load(encode(trace, "regular"));
    expect_nested(index, "shared_thread_id:1");
    expect_text(json_at(info(index, ""), "default_thread"), "70321");
    expect_text(table(index, "thread=70340"), "c 90 90 x1\n");
}

TEST(a_streamed_summary_gives_the_whole_thread_ids)
{
    struct span bytes = encode(script("@70321:main " NESTED), "streaming");
    bytes = replaced(bytes, BYTES("*threads\n*methods\n"), BYTES("*threads\n70321\tm\n\n"));
    expect_text(table(load(bytes), "thread=70321"), "a 40 20 x1\nb 20 20 x1\n");
}

LOOP_TEST(a_bare_header_says_that_it_was_pulled_too_early, 3)
{
    const char *formats[] = {"streaming", "android16", "android17"};
    const struct index *index = load(first_bytes(nested(formats[_i]), 32));
    expect_text(warnings(index), "bare_header:1 truncated:1");
    expect_contains(string_at(info(index, ""), "warnings.0.message"), "am profile stop");
}
