// Files that are not method traces, are beyond repair, or pass a limit.
#include "tests/unit/support/replies.h"

static const struct {
    struct span start;
    const char *code;
    const char *message_part;
} other_files[] = {
    {SPAN_LITERAL(""), "empty_file", "never stopped"},
    {SPAN_LITERAL("PERFILE2\x68\0\0\0"), "not_a_method_trace",
     "simpleperf report-sample --protobuf --show-callchain"},
    {SPAN_LITERAL("TRACE:\n# tracer: nop\n"), "no_app_recorded", "holds no app"},
    {SPAN_LITERAL("# tracer: nop\n"), "no_app_recorded", "holds no app"},
    {SPAN_LITERAL("\x0a\x02\x08\x01\x0a\x02\x08\x02"), "no_app_recorded", "holds no app"},
    {SPAN_LITERAL("JAVA PROFILE 1.0.3\0"), "not_a_method_trace", "heap dump"},
    {SPAN_LITERAL("\xff\xfe*\0v\0e\0r\0"), "not_a_method_trace", "UTF-16"},
    {SPAN_LITERAL("<!doctype html>"), "not_a_method_trace", "HTML"},
    {SPAN_LITERAL("SLOW\x06\0 and then at least thirty-two bytes"), "unsupported_version",
     "version 6"},
    {SPAN_LITERAL("Some text"), "not_a_method_trace", "ART method traces"},
};

LOOP_TEST(another_kind_of_file_is_named, COUNT_OF(other_files))
{
    struct span bytes = other_files[_i].start;
    expect_error(refusal(bytes), ERROR_UNSUPPORTED, other_files[_i].code,
                 other_files[_i].message_part);
    expect_error(refusal(gzipped(bytes)), ERROR_UNSUPPORTED, other_files[_i].code,
                 other_files[_i].message_part);
}

static struct span small(const char *format)
{
    return encode(script("0 +a 10 +b 20 +c 30 -c 40 -b 50 -a @2:io 0 +a 5 -a"), format);
}

TEST(a_file_that_ends_inside_its_headers_is_cut_off)
{
    struct span bytes = small("regular");
    expect_error(refusal(first_bytes(bytes, 40)), ERROR_DAMAGED, "cut_off", "cut off");
    expect_error(refusal(first_bytes(bytes, offset_of(bytes, "SLOW") + 31)), ERROR_DAMAGED,
                 "cut_off", "cut off");
    expect_error(refusal(first_bytes(small("android17"), 31)), ERROR_DAMAGED, "cut_off", "cut off");
}

TEST(a_damaged_binary_header_is_described)
{
    struct span bytes = small("regular");
    size_t header = offset_of(bytes, "SLOW");
    expect_error(refusal(with_byte(bytes, header, 'X')), ERROR_DAMAGED, "damaged_header",
                 "no binary header");
    expect_error(refusal(with_byte(bytes, header + 4, 7)), ERROR_DAMAGED, "damaged_header",
                 "version is 7");
    expect_error(refusal(with_byte(bytes, header + 6, 2)), ERROR_DAMAGED, "damaged_header",
                 "first record");
    expect_error(refusal(with_byte(bytes, header + 16, 0)), ERROR_DAMAGED, "damaged_header",
                 "record size is 0");
}

TEST(an_earlier_packet_dialect_is_refused)
{
    struct span bytes = small("android16");
    expect_error(refusal(with_byte(bytes, offset_of(bytes, "()V"), 0)), ERROR_DAMAGED,
                 "unknown_dialect", "2024");
    size_t last_block_byte = offset_of(bytes, "*version") - 4;
    expect_error(refusal(with_byte(bytes, last_block_byte, 0x80)), ERROR_DAMAGED, "unknown_dialect",
                 "at byte");
}

static struct span without_summary(struct span bytes)
{
    return first_bytes(bytes, offset_of(bytes, "*version") - 3);
}

static struct span in_microseconds(struct synth_trace *trace)
{
    for (size_t i = 0; i < trace->records.count; i++) {
        trace->records.items[i].wall_ns /= 1000;
        trace->records.items[i].cpu_ns /= 1000;
    }
    trace->elapsed_ns /= 1000;
    return replaced(encode(trace, "android16"), BYTES("time-nsec"), BYTES("time-usec"));
}

TEST(the_packet_dialect_in_microseconds_is_read_at_its_scale)
{
    const char *sampled = "0";
    for (int ms = 1; ms < 30; ms++)
        sampled = text_of("%s %d000 %s", sampled, ms, ms % 2 ? "+a +b +c" : "-c -b -a");
    struct synth_trace *traces[] = {random_trace(1, 200, BALANCED), script(sampled)};
    for (size_t i = 0; i < COUNT_OF(traces); i++) {
        struct span released = encode(traces[i], "android16");
        struct span bytes = in_microseconds(traces[i]);
        const char *query = "thread=all&limit=0";
        expect_text(table(load(bytes), query), table(load(released), query));
        expect_text(warnings(load(bytes)), "");
        const struct index *cut = load(without_summary(bytes));
        const struct index *cut_released = load(without_summary(released));
        expect_text(table(cut, query), table(cut_released, query));
        expect_text(warnings(cut), "truncated:1 guessed_time_unit:1");
        expect_text(warnings(cut_released), "truncated:1");
    }
}

TEST(a_time_that_is_impossible_in_microseconds_is_refused)
{
    struct synth_trace *trace = script("0 +a 10 -a");
    trace->records.items[1].wall_ns = MAX_TIME_NS;
    struct span bytes = encode(trace, "android16");
    load(bytes);
    expect_text(refusal(replaced(bytes, BYTES("time-nsec"), BYTES("time-usec"))).code,
                "impossible_time");
}

TEST(gzip_with_a_wrong_checksum_is_refused)
{
    const char *formats[] = {"regular", "streaming", "android16"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        struct span bytes = gzipped(small(formats[i]));
        expect_error(refusal(with_byte(bytes, bytes.length - 8, ~bytes.start[bytes.length - 8])),
                     ERROR_DAMAGED, "damaged_gzip", "again");
    }
}

TEST(a_time_beyond_belief_is_refused)
{
    expect_error(refusal(encode(script("0 +a 9000000000000000 -a end=0"), "android16")),
                 ERROR_DAMAGED, "impossible_time", "thread 1");
}

// Lowers a limit from what the trace needs to one less.
#define expect_limit(bytes, field, needed, code, message_part)                                     \
    do {                                                                                           \
        struct ingest_options options = default_options;                                           \
        options.limits.field = needed;                                                             \
        must(try_ingest(bytes, &options).start);                                                   \
        options.limits.field--;                                                                    \
        must(!try_ingest(bytes, &options).start);                                                  \
        expect_error(last_error, ERROR_TOO_LARGE, code, message_part);                             \
    } while (0)

LOOP_TEST(a_trace_may_reach_each_limit_but_not_pass_it, 3)
{
    const char *formats[] = {"regular", "streaming", "android17-file"};
    struct span bytes = small(formats[_i]);
    expect_limit(bytes, max_threads, 2, "trace_too_complex", "threads");
    expect_limit(bytes, max_methods, 3, "trace_too_complex", "more than 2 methods");
    expect_limit(bytes, max_depth, 3, "trace_too_complex", "more than 2 frames");
    expect_limit(bytes, max_call_paths, 4, "trace_too_complex", "more than 3 ");
    expect_limit(gzipped(bytes), max_unpacked_bytes, bytes.length, "unpacked_too_large", "unpacks");

    struct ingest_options few_names = default_options;
    few_names.limits.max_name_bytes = 10;
    must(!try_ingest(bytes, &few_names).start);
    expect_error(last_error, ERROR_TOO_LARGE, "trace_too_complex", "names");
}

TEST(calls_that_began_before_count_towards_the_depth)
{
    expect_limit(encode(script("0 +a 1 -a 2 -b 3 -c"), "regular"), max_depth, 3,
                 "trace_too_complex", "frames");
}
