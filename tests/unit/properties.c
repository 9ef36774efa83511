// Seeded random traces, whose numbers must equal those of a plain replay.
#include "parser/base/numbers.h"
#include "parser/base/random.h"
#include "parser/base/units.h"
#include "parser/query/spans.h"
#include "parser/query/tree.h"
#include "tests/unit/support/replay.h"

#include <inttypes.h>

// Long enough for a hundred blocks of the timeline.
enum { LONG_TRACE_RECORDS = 90000, RANGES_PER_TRACE = 14 };

struct trial {
    const struct index *index;
    const struct replay *replay;
    struct replay_filter filter;
    const char *query;
};

static struct trial trial_of(const struct index *index, const struct replay *replay,
                             struct replay_filter filter)
{
    const char *query = text_of("mode=instrumented&clock=%s&thread=%s", filter.cpu ? "cpu" : "wall",
                                filter.thread_id ? text_of("%u", filter.thread_id) : "all");
    if (filter.to_ns != END_OF_TIME)
        query =
            text_of("%s&from_ns=%" PRIu64 "&to_ns=%" PRIu64, query, filter.from_ns, filter.to_ns);
    return (struct trial){index, replay, filter, query};
}

static uint32_t method_number(const char *name)
{
    return (uint32_t)strtoul(strrchr(name, 'm') + 1, NULL, 10);
}

// Prorated CPU time may be rounded either way, at each end of the range on each of three threads.
static void expect_numbers(const struct trial *trial, const char *name, struct replayed_numbers got,
                           struct replayed_numbers wanted)
{
    int64_t slack_ns = trial->filter.cpu && trial->filter.to_ns != END_OF_TIME ? 6 : 0;
    expect(got.calls == wanted.calls && labs(got.self_ns - wanted.self_ns) <= slack_ns &&
               labs(got.total_ns - wanted.total_ns) <= slack_ns,
           "%s: %s has calls, self and total %" PRId64 " %" PRId64 " %" PRId64 ", not %" PRId64
           " %" PRId64 " %" PRId64,
           trial->query, name, got.calls, got.self_ns, got.total_ns, wanted.calls, wanted.self_ns,
           wanted.total_ns);
}

static void check_methods(struct trial trial)
{
    json_t *rows = at(ask(trial.index, &methods_report, trial.query), "methods");
    struct replayed_numbers got[REPLAY_MAX_METHODS] = {0};
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        got[method_number(string_at(row, "name"))] = (struct replayed_numbers){
            integer_at(row, "calls"), integer_at(row, "self_ns"), integer_at(row, "total_ns")};
    }
    const struct replayed_numbers *wanted = numbers_by_method(trial.replay, trial.filter);
    for (int method = 0; method < REPLAY_MAX_METHODS; method++)
        expect_numbers(&trial, text_of("m%d", method), got[method], wanted[method]);
}

// Every node sent has the replay's numbers, and every path wide enough to show is sent.
static void check_flame(struct trial trial)
{
    json_t *reply = ask(trial.index, &flame_report, text_of("%s&width=400", trial.query));
    json_t *nodes = at(reply, "nodes");
    size_t count = json_array_size(at(nodes, "frame"));
    const struct replayed_numbers *wanted = numbers_by_path(trial.replay, trial.filter);
    uint32_t *paths = keep(calloc(count + 1, sizeof *paths), free);
    bool *is_sent = keep(calloc(trial.replay->paths.count, sizeof *is_sent), free);
    for (size_t i = 0; i < count; i++) {
        if (cell(nodes, "frame", i) < 0)
            continue;
        const char *name = frame_name(reply, cell(nodes, "frame", i));
        int64_t parent = cell(nodes, "parent", i);
        paths[i] =
            trial.replay->paths.items[parent < 0 ? 0 : paths[parent]].children[method_number(name)];
        expect(paths[i] && !is_sent[paths[i]], "%s: node %zu is on no path of its own", trial.query,
               i);
        is_sent[paths[i]] = true;
        struct replayed_numbers got = {
            cell(nodes, "calls", i),
            cell(nodes, trial.filter.cpu ? "self_cpu_ns" : "self_wall_ns", i),
            cell(nodes, "width_ns", i)};
        expect_numbers(&trial, name, got, wanted[paths[i]]);
    }
    int64_t min_ns = integer_at(reply, "min_ns");
    must(min_ns <= integer_at(reply, "total_ns") / 100 + 1);
    for (size_t path = 1; path < trial.replay->paths.count; path++)
        expect(is_sent[path] || wanted[path].total_ns <= min_ns + 6, "%s: path %zu is missing",
               trial.query, path);
}

static bool is_same_call(const struct replay *replay, const struct replayed_call *call,
                         json_t *reply, size_t i)
{
    json_t *sent = at(reply, "calls");
    const struct replayed_path *path = &replay->paths.items[call->path];
    return cell(sent, "start_ns", i) == (int64_t)call->start_ns &&
           cell(sent, "duration_ns", i) == (int64_t)(call->end_ns - call->start_ns) &&
           cell(sent, "cpu_ns", i) == (int64_t)(call->end_cpu_ns - call->start_cpu_ns) &&
           method_number(frame_name(reply, cell(sent, "frame", i))) == path->method;
}

// The first call sent on `row` from index `i` on, or the number of calls.
static size_t next_on_row(json_t *sent, size_t i, uint32_t row)
{
    json_t *rows = at(sent, "row");
    while (i < json_array_size(rows) && json_integer_value(json_array_get(rows, i)) != row)
        i++;
    return i;
}

// Each row's calls are the replay's, in order, and none that is wide enough to show is missing.
static void check_timeline(struct trial trial)
{
    enum { ROWS = 512 };
    json_t *reply = ask(trial.index, &timeline_report, text_of("%s&width=300", trial.query));
    json_t *sent = at(reply, "calls");
    size_t count = json_array_size(at(sent, "row"));
    uint64_t min_ns = (uint64_t)integer_at(reply, "min_ns");
    must(min_ns <= (trial.filter.to_ns - trial.filter.from_ns) / 75 + 1);
    size_t next[ROWS];
    for (uint32_t row = 0; row < ROWS; row++)
        next[row] = next_on_row(sent, 0, row);
    for (size_t i = 0; i < trial.replay->calls.count; i++) {
        const struct replayed_call *call = &trial.replay->calls.items[i];
        uint32_t row = trial.replay->paths.items[call->path].depth;
        if (call->thread_id != trial.filter.thread_id || row >= ROWS ||
            call->end_ns < trial.filter.from_ns || call->start_ns > trial.filter.to_ns)
            continue;
        bool is_in_view =
            call->end_ns > trial.filter.from_ns && call->start_ns < trial.filter.to_ns;
        if (next[row] < count && is_same_call(trial.replay, call, reply, next[row]))
            next[row] = next_on_row(sent, next[row] + 1, row);
        else
            expect(!is_in_view || call->end_ns - call->start_ns <= min_ns,
                   "%s: the call on row %u at %" PRIu64 " is missing or wrong", trial.query, row,
                   call->start_ns);
    }
    for (uint32_t row = 0; row < ROWS; row++)
        expect(next[row] == count, "%s: call %zu never happened", trial.query, next[row]);
}

static void check_whole(const struct index *index, const struct synth_trace *trace,
                        enum synth_clocks clocks)
{
    const struct replay *replay = replay_trace(trace, clocks);
    ck_assert_int_eq(integer_at(info(index, ""), "duration_ns"), (int64_t)replay->duration_ns);
    ck_assert_int_eq(integer_at(info(index, ""), "records"), (int64_t)trace->records.count);
    for (int cpu = clocks == SYNTH_CPU_ONLY; cpu <= (clocks != SYNTH_WALL_ONLY); cpu++) {
        check_methods(trial_of(index, replay, (struct replay_filter){0, 0, END_OF_TIME, cpu}));
        check_flame(trial_of(index, replay, (struct replay_filter){1, 0, END_OF_TIME, cpu}));
    }
}

LOOP_TEST(every_format_reads_back_with_the_same_numbers, SYNTH_FORMAT_COUNT)
{
    const struct synth_format *format = &synth_formats[_i];
    for (uint64_t seed = 0; seed < 6; seed++) {
        bool is_odd = seed % 2 && !format->android17;
        const struct synth_trace *trace = random_trace(seed + 100 * (uint64_t)_i, 10U << 2 * seed,
                                                       is_odd ? UNBALANCED : BALANCED);
        struct span bytes = encode(trace, format->name);
        const struct index *index = load(bytes);
        check_whole(index, trace, format->clocks);
        check_whole(load(gzipped(bytes)), trace, format->clocks);
        expect_text(string_at(info(index, ""), "layout"),
                    ((const char *[]){"regular", "streaming", "packets"})[format->layout]);
        if (!is_odd)
            expect_text(warnings(index), "");
    }
}

// Of any length from a nanosecond up; every other one starts and ends exactly on a record.
static struct replay_filter random_range(const struct replay *replay, uint64_t *seed)
{
    uint64_t from_ns = random_below(seed, replay->duration_ns);
    uint64_t length_ns =
        random_below(seed, replay->duration_ns) >> random_below(seed, 4) * random_below(seed, 6);
    if (random_below(seed, 2)) {
        size_t first = random_below(seed, replay->spans.count);
        size_t last = min_u64(first + (length_ns >> 13), replay->spans.count - 1);
        from_ns = replay->spans.items[first].start_ns;
        length_ns = saturating_sub(replay->spans.items[last].end_ns, from_ns + 1);
    }
    return (struct replay_filter){(uint32_t)random_below(seed, 4), from_ns, from_ns + length_ns + 1,
                                  random_below(seed, 2)};
}

LOOP_TEST(any_range_equals_a_plain_replay, 11)
{
    uint64_t seed = (uint64_t)_i;
    const enum randomness randomness = _i >= 8 ? REPETITIVE : _i % 2 ? UNBALANCED : BALANCED;
    const struct synth_trace *trace =
        random_trace(seed, _i == 6 || _i == 7 ? 1500 : LONG_TRACE_RECORDS, randomness);
    const struct index *index = load(encode(trace, _i % 3 ? "regular" : "android16"));
    must(randomness != REPETITIVE || index->threads[0].checkpoints.count > 3);
    const struct replay *replay = replay_trace(trace, SYNTH_BOTH_CLOCKS);
    for (int i = 0; i < RANGES_PER_TRACE; i++) {
        size_t mark = kept_count();
        struct replay_filter filter = random_range(replay, &seed);
        check_methods(trial_of(index, replay, filter));
        check_flame(trial_of(index, replay, filter));
        filter.thread_id += !filter.thread_id;
        check_timeline(trial_of(index, replay, filter));
        release_since(mark);
    }
}

// The 32-bit wall clock wraps in the middle, so later blocks start beyond its range.
TEST(ranges_after_a_wrap_equal_a_plain_replay)
{
    uint64_t seed = 11;
    struct synth_trace *trace = random_trace(seed, LONG_TRACE_RECORDS, BALANCED);
    const uint64_t wrap_ns = (UINT64_C(1) << 32) * NS_PER_US;
    const uint64_t shift_ns = wrap_ns - trace->records.items[LONG_TRACE_RECORDS / 2].wall_ns;
    for (size_t i = 0; i < trace->records.count; i++)
        trace->records.items[i].wall_ns += shift_ns;
    trace->elapsed_ns += shift_ns;
    const struct index *index = load(encode(trace, "regular"));
    expect_contains(warnings(index), "clock_wrapped");
    const struct replay *replay = replay_trace(trace, SYNTH_BOTH_CLOCKS);
    for (int i = 0; i < RANGES_PER_TRACE; i++) {
        uint64_t from_ns = shift_ns + random_below(&seed, trace->elapsed_ns - shift_ns);
        uint64_t to_ns = from_ns + 1 + random_below(&seed, trace->elapsed_ns - from_ns);
        check_methods(trial_of(index, replay, (struct replay_filter){0, from_ns, to_ns, i % 2}));
    }
}

// Two threads share the building, in an order that differs from run to run.
TEST(a_long_trace_is_described_alike_each_time_and_stops_at_a_limit)
{
    struct span bytes = encode(random_trace(5, 700000, UNBALANCED), "regular");
    const struct index *index = load(bytes);
    json_t *first = info(index, "");
    for (int i = 0; i < 3; i++)
        must(json_equal(info(load(bytes), ""), first));

    struct ingest_options options = default_options;
    options.limits.max_call_paths = index->counts[SECTION_NODES] - index->counts[SECTION_THREADS];
    must(try_ingest(bytes, &options).start);
    options.limits.max_call_paths /= 2;
    must(!try_ingest(bytes, &options).start);
    expect_contains(last_error.message, "distinct call paths");
}

// Bottom-up, a method's box is its self time, whether or not its narrow siblings were sorted.
static void check_bottom_up(struct trial trial)
{
    json_t *reply =
        ask(trial.index, &flame_report, text_of("%s&inverted=true&width=12", trial.query));
    json_t *nodes = at(reply, "nodes");
    const struct replayed_numbers *wanted = numbers_by_method(trial.replay, trial.filter);
    int64_t unsent_ns = integer_at(reply, "total_ns");
    int64_t before_ns = INT64_MAX;
    for (size_t i = 0; i < json_array_size(at(nodes, "frame")); i++) {
        int64_t width_ns = cell(nodes, "width_ns", i);
        if (cell(nodes, "depth", i))
            continue;
        unsent_ns -= width_ns;
        if (cell(nodes, "frame", i) < 0)
            continue;
        const char *name = frame_name(reply, cell(nodes, "frame", i));
        struct replayed_numbers own = wanted[method_number(name)];
        expect_numbers(&trial, name,
                       (struct replayed_numbers){cell(nodes, "calls", i), width_ns, own.total_ns},
                       own);
        expect(width_ns <= before_ns, "%s: %s is out of order", trial.query, name);
        before_ns = width_ns;
    }
    ck_assert_int_eq(unsent_ns, 0);
}

LOOP_TEST(filters_account_for_all_time_and_bottom_up_equals_a_plain_replay, 4)
{
    static const char *const kinds[] = {"focus", "merge", "collapse", "drop", "recursion"};
    uint64_t seed = 40 + (uint64_t)_i;
    const struct synth_trace *trace = random_trace(seed, 20000, _i % 2 ? UNBALANCED : BALANCED);
    const struct index *index = load(encode(trace, "regular"));
    const struct replay *replay = replay_trace(trace, SYNTH_BOTH_CLOCKS);
    for (int i = 0; i < RANGES_PER_TRACE; i++) {
        size_t mark = kept_count();
        struct trial trial = trial_of(index, replay, random_range(replay, &seed));
        check_bottom_up(trial);
        const char *query = trial.query;
        for (int count = 0; count < 3; count++)
            query =
                text_of("%s&transform=%s:t.m%" PRIu64, query,
                        kinds[random_below(&seed, COUNT_OF(kinds))], 1 + random_below(&seed, 12));
        json_t *reply = ask(index, &flame_report, query);
        ck_assert_int_eq(integer_at(reply, "total_ns") + integer_at(reply, "filtered_ns"),
                         integer_at(ask(index, &methods_report, trial.query), "total_ns"));
        release_since(mark);
    }
}

TEST(an_index_without_a_timeline_has_the_same_totals)
{
    const struct synth_trace *trace = random_trace(7, 20000, UNBALANCED);
    struct ingest_options options = {.limits = DEFAULT_TRACE_LIMITS, .detail = DETAIL_TOTALS};
    const struct index *index = try_open(try_ingest(encode(trace, "regular"), &options));
    must(index);
    check_whole(index, trace, SYNTH_BOTH_CLOCKS);
}

TEST(an_index_without_checkpoints_is_smaller_and_has_the_same_ranges)
{
    uint64_t seed = 8;
    const struct synth_trace *trace = random_trace(seed, LONG_TRACE_RECORDS, REPETITIVE);
    struct span bytes = encode(trace, "regular");
    struct ingest_options options = {.limits = DEFAULT_TRACE_LIMITS, .detail = DETAIL_TIMELINE};
    const struct index *index = try_open(try_ingest(bytes, &options));
    must(index && index->file_bytes < load(bytes)->file_bytes);
    const struct replay *replay = replay_trace(trace, SYNTH_BOTH_CLOCKS);
    for (int i = 0; i < RANGES_PER_TRACE; i++)
        check_methods(trial_of(index, replay, random_range(replay, &seed)));
}

// Many of these records share a wall time, and still differ in CPU time.
LOOP_TEST(skipping_spans_loses_no_time_and_leads_to_the_same_span, 4)
{
    uint64_t seed = 20 + (uint64_t)_i;
    struct synth_trace *trace = random_trace(seed, 20000, UNBALANCED);
    for (size_t i = 0; i < trace->records.count; i++)
        trace->records.items[i].wall_ns -= trace->records.items[i].wall_ns % (50 * NS_PER_US);
    const struct index *index = load(encode(trace, _i % 2 ? "regular" : "android16"));
    CLEANUP(query_deinit) struct query query;
    query_init(&query);
    query.to_ns = _i < 2 ? query.to_ns : index->metadata.duration_ns / 2 + 1;
    CLEANUP(selection_deinit) struct selection selection = {0};
    must(selection_init(&selection, index, &query, DEFAULT_ALL_THREADS, &last_error));
    struct span_walk stepping;
    struct span_walk skipping;
    span_walk_init(&stepping, &selection, selection_thread(&selection, 0));
    span_walk_init(&skipping, &selection, selection_thread(&selection, 0));
    struct times skipped = {0};
    size_t skipped_count = 0;
    struct stack_span wanted;
    for (struct stack_span span; span_walk_next(&skipping, &span);) {
        struct times passed = {0};
        for (; span_walk_next(&stepping, &wanted) && wanted.end_ns < span.end_ns; skipped_count++)
            times_add(&passed, (struct times){wanted.end_ns - wanted.start_ns, wanted.cpu_ns});
        must(passed.wall_ns == skipped.wall_ns && passed.cpu_ns == skipped.cpu_ns);
        must(span.node == wanted.node && span.start_ns == wanted.start_ns &&
             span.end_ns == wanted.end_ns && span.cpu_ns == wanted.cpu_ns);
        skipped = span_walk_skip(&skipping, span.end_ns + random_below(&seed, NS_PER_MS));
    }
    must(span_walk_succeeded(&skipping, &last_error) && skipped_count > 100);
}

// With one thread, a block outgrows the 3 MiB buffer of Android 16.
LOOP_TEST(a_thread_goes_on_after_a_full_buffer, 2)
{
    struct synth_trace *trace = random_trace(3, 0, BALANCED);
    struct synth_record record = {.thread_id = 1};
    for (uint64_t i = 0; i < 500000; i++) {
        record.method_id = 4 * (1 + i / 2 % 12);
        record.action = i % 2 ? SYNTH_EXIT : SYNTH_ENTER;
        record.wall_ns += 3000000;
        record.cpu_ns += 20000;
        must(synth_trace_add_record(trace, record, &last_error));
    }
    struct span bytes = encode(trace, _i ? "android17" : "android16");
    ck_assert_uint_gt(bytes.length, 3U << 20);
    check_whole(load(bytes), trace, SYNTH_BOTH_CLOCKS);
}
