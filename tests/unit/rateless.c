// The packet dialect that has Android 17's records, but neither a first tick nor a tick rate.
#include "parser/base/numbers.h"
#include "parser/read/tick_rate.h"
#include "tests/unit/support/replies.h"

enum { START_AT = 6, HEADER_BYTES = 32 };

// The encoder's counter, of 24 MHz, stands at this time when its recordings begin.
#define COUNTER_START_NS UINT64_C(41152263375)

static const char *const ALL = "thread=all&limit=0";

static struct span rateless(struct synth_trace *trace, const char *format, uint64_t start_ns)
{
    trace->properties = "is_streaming=true\n";
    struct span bytes = encode(trace, format);
    uint8_t header[HEADER_BYTES] = {0};
    memcpy(header, bytes.start, START_AT);
    store_u64(header + START_AT, start_ns);
    return joined((struct span){(char *)header, sizeof header}, span_after(bytes, sizeof header));
}

static struct span without_summary(struct span bytes)
{
    return first_bytes(bytes, offset_of(bytes, "*version") - 3);
}

static const struct index *load_stored(struct span bytes)
{
    struct ingest_options options = default_options;
    options.is_stored = true;
    const struct index *index = try_open(try_ingest(bytes, &options));
    must(index);
    return index;
}

static void expect_same_table(struct span bytes, const struct synth_trace *trace,
                              const char *format, const char *expected_warnings)
{
    const struct index *index = load(bytes);
    expect_text(table(index, ALL), table(load(encode(trace, format)), ALL));
    expect_text(warnings(index), expected_warnings);
}

TEST(a_thread_that_runs_without_a_pause_gives_the_rate)
{
    const char *formats[] = {"android17", "android17-file"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        struct synth_trace *trace =
            script("0 +a 20000 +b 90000/30000 -b 100000/31000 -a @2:io 5/0 +c 70/3 -c end=101000");
        struct span bytes = rateless(trace, formats[i], 0);
        trace->elapsed_ns = 100000000;
        expect_same_table(bytes, trace, formats[i], "inferred_tick_rate:1");
        expect_same_table(gzipped(bytes), trace, formats[i], "inferred_tick_rate:1");
    }
}

TEST(the_start_time_gives_the_rate_on_a_device_that_has_not_slept)
{
    struct synth_trace *trace = script("0 +a 10 +b 30 -b 5000 -a");
    expect_same_table(rateless(trace, "android17-wall", COUNTER_START_NS), trace, "android17-wall",
                      "inferred_tick_rate:1");
}

LOOP_TEST(the_cpu_clock_needs_no_rate, 20)
{
    struct synth_trace *trace = random_trace((uint64_t)_i, 1 + 10 * (size_t)_i, BALANCED);
    const char *format = _i % 2 ? "android17-cpu" : "android17-file-cpu";
    expect_same_table(rateless(trace, format, 0), trace, format, "");
}

TEST(ticks_of_an_unknown_length_give_way_to_the_cpu_clock)
{
    struct synth_trace *trace = script("0 +a 40000/20000 +b 100000/30000 -b 120000/31000 -a");
    struct span bytes = rateless(trace, "android17", COUNTER_START_NS / 2);
    expect_same_table(bytes, trace, "android17-cpu", "no_wall_clock:1");
    expect_same_table(without_summary(bytes), trace, "android17-cpu",
                      "truncated:1 no_wall_clock:1");
    must(!load(bytes)->metadata.has_wall);
}

TEST(without_any_known_time_only_a_stored_file_opens)
{
    struct span bytes =
        rateless(script("0 +a 10 +b 30 -b 40 +b 50 -b 5000 -a"), "android17-wall", 1000);
    expect_error(refusal(bytes), ERROR_UNSUPPORTED, "unknown_dialect", "without a tick rate");
    const struct index *index = load_stored(bytes);
    expect_text(table(index, ALL),
                table(load(encode(script("0 +a +b -b +b -b -a"), "android17-wall")), ALL));
    expect_text(warnings(index), "no_times:1");
    must(index->metadata.duration_ns == 0 && index->metadata.mode == MODE_UNKNOWN);
}

TEST(a_cut_file_is_never_read_as_android_16s)
{
    struct span bytes = rateless(random_trace(1, 30, BALANCED), "android17-wall", 0);
    for (size_t length = HEADER_BYTES; length <= bytes.length; length++) {
        const struct index *index = load_stored(first_bytes(bytes, length));
        must(index->metadata.duration_ns == 0 && !index->metadata.warnings[WARNING_UNKNOWN_METHOD]);
    }
}

TEST(android_16s_records_are_read_whatever_their_summary_holds)
{
    struct synth_trace *trace = random_trace(1, 100, BALANCED);
    struct span bytes = encode(trace, "android16-file");
    trace->properties = "is_streaming=false\n";
    expect_same_table(bytes, trace, "android16-file", "");
}

// Each recording lasts 100 s, and starts when the counter has run for 1,000 s.
static const struct {
    uint64_t rate;
    uint64_t recorded_seconds;  // From the first record to the last.
    uint64_t monotonic_seconds; // At the start.
    double busiest_share;       // Of CPU time; 0 without that clock.
    bool is_told;
} recordings[] = {
    {19200000, 100, 1000, 0, true},    {24576000, 99, 1000, 0, true},
    {24576000, 99, 300, 0.995, true},  {1000000000, 100, 1000, 0.5, true},
    {2400000000, 100, 300, 1, true},   {24576000, 100, 5000, 1, true},
    {2400000000, 90, 300, 1, false},   {19200000, 100, 300, 0, false},
    {24576000, 98, 300, 0.945, false}, {13000000, 100, 500, 0.5, false},
    {24000000, 10, 300, 0.9, false},   {24000000, 100, 300, 2, false},
};

LOOP_TEST(the_rate_is_right_or_not_given, COUNT_OF(recordings))
{
    const uint64_t second_ns = 1000000000;
    uint64_t rate = recordings[_i].rate;
    double share = recordings[_i].busiest_share;
    struct tick_survey survey = {.first_tick = 1000 * rate,
                                 .last_tick = (1000 + recordings[_i].recorded_seconds) * rate,
                                 .max_rate_by_cpu = share > 0 ? (double)rate / share : 0};
    ck_assert_uint_eq(
        tick_survey_rate(&survey, recordings[_i].monotonic_seconds * second_ns, 100 * second_ns),
        recordings[_i].is_told ? rate : 0);
}
