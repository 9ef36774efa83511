// Findings, and the search of the timeline behind them.
#include "parser/base/random.h"
#include "parser/findings/extent.h"
#include "parser/write/findings_reports.h"
#include "tests/unit/support/replies.h"

#include <inttypes.h>

#define BINDER "android.os.BinderProxy.transact"
#define INFLATE "android.view.LayoutInflater.inflate"
#define FRAME "android.view.Choreographer.doFrame"
#define DRAW "android.view.ViewRootImpl.doTraversal"
#define LAUNCH "android.app.ActivityThread.performLaunchActivity"
#define LOOP "android.os.Looper.loop"
#define POLL "android.os.MessageQueue.nativePollOnce"
#define SLEEP "java.lang.Thread.sleep"

static json_t *findings(const struct index *index, const char *query)
{
    return ask(index, &findings_report, text_of("app=t&mode=instrumented&%s", query));
}

// "time from-to", and then "blamed:time" for each, in µs; or "none".
static const char *finding(json_t *reply, const char *rule)
{
    json_t *list = at(reply, "findings");
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *item = json_array_get(list, i);
        if (strcmp(string_at(item, "rule"), rule) != 0)
            continue;
        const char *text =
            text_of("%" PRId64 " %" PRId64 "-%" PRId64, integer_at(item, "time_ns") / 1000,
                    integer_at(item, "from_ns") / 1000, integer_at(item, "to_ns") / 1000);
        for (size_t n = 0; n < json_array_size(at(item, "blame")); n++) {
            json_t *share = json_array_get(at(item, "blame"), n);
            text = text_of("%s %s:%" PRId64, text, string_at(share, "name"),
                           integer_at(share, "time_ns") / 1000);
        }
        return text;
    }
    return "none";
}

TEST(nested_matches_count_once_and_blame_the_nearest_app_caller)
{
    const struct index *index =
        load_script("0 +outer +inner 10 +" INFLATE " 20 +view +" INFLATE " 50 -" INFLATE
                    " -view -" INFLATE " -inner 60 +" INFLATE " 65 -" INFLATE " 70 -outer");
    expect_text(finding(findings(index, ""), "inflation"), "45 10-50 t.inner:40 t.outer:5");
    expect_text(finding(findings(index, "from=45us&to=62us"), "inflation"),
                "7 45-50 t.inner:5 t.outer:2");
    expect_text(json_at(findings(index, ""), "findings.1.stack"),
                "['" INFLATE "','t.inner','t.outer']");
}

TEST(without_an_app_caller_the_app_code_inside_is_blamed_or_nobody)
{
    json_t *reply = findings(
        load_script("0 +" INFLATE " 10 +view 30 -view -" INFLATE " +" BINDER " 35 -" BINDER), "");
    expect_text(finding(reply, "inflation"), "30 10-30 t.view:20");
    expect_text(finding(reply, "binder"), "5 30-35");
}

TEST(a_link_selects_the_stack_in_the_flame_graph)
{
    const struct index *index = load_script("0 +a 10 +" BINDER " 30 -" BINDER " 31 -a");
    const char *link = string_at(findings(index, ""), "findings.1.viewer_query");
    json_t *flame = ask(index, &flame_report, link + strlen("tab=flame&"));
    size_t selected = (size_t)integer_at(flame, "selected");
    expect_text(frame_name(flame, cell(at(flame, "nodes"), "frame", selected)), BINDER);
}

TEST(assumed_time_is_no_finding_but_a_stuck_main_thread_is)
{
    const struct index *index = load_script("0 +" LOOP " +" POLL " 5 -" POLL " +a 10 +" SLEEP
                                            " @2:io 0 +b 20 +" SLEEP " end=1000");
    expect_text(finding(findings(index, ""), "wait"), "990 10-1000 t.a:990");
    expect_text(finding(findings(index, ""), "long_stretch"), "995 5-1000 t.a:995");
    expect_text(finding(findings(index, "from=500us&to=600us"), "long_stretch"),
                "100 500-600 t.a:100");
    expect_text(json_at(findings(index, "thread=io"), "findings"), "[]");
}

TEST(a_stretch_ends_at_the_loop_and_input_handled_in_the_poll_is_one)
{
    const struct index *index = load_script("0 +" LOOP " +a 30 -a +a 50 -a +" POLL
                                            " 500 +touch 540 -touch 900 -" POLL " -" LOOP);
    json_t *reply = findings(index, "");
    expect_text(finding(reply, "long_stretch"), "40 500-540 t.touch:40");
    expect_text(json_at(reply, "findings.0.longest.2.wall_ns"), "20000");
    expect_contains(string_at(reply, "findings.0.viewer_query"), "hide_idle=false");
}

TEST(a_phase_is_recorded_partial_or_missing)
{
    const struct index *index = load_script(
        "0/0 +a -a 5/5 -android.app.Instrumentation.callApplicationOnCreate +" FRAME " +" DRAW
        " 8/8 -" DRAW " -" FRAME " 10/10 +" LAUNCH " 50/30 -" LAUNCH " +" FRAME " 52/32 -" FRAME
        " 60/33 +" FRAME " 61/34 +" DRAW " 80/44 -" DRAW " -" FRAME " 90/45 +a -a");
    json_t *phases = at(findings(index, ""), "startup");
    expect_text(json_at(phases, "0.status"), "'missing'");
    expect_text(json_at(phases, "0.wall_ns"), "null");
    expect_text(json_at(phases, "2.status"), "'partial'");
    expect_text(json_at(phases, "3.status"), "'recorded'");
    expect_text(json_at(phases, "3.cpu_ns"), "20000");
    // Neither the frame before the launch nor the one that drew nothing.
    expect_text(json_at(phases, "5.from_ns"), "60000");
    expect_text(json_at(phases, "5.wall_ns"), "20000");
    expect_text(json_at(phases, "5.status"), "'recorded'");

    expect_text(json_at(findings(index, "from=10us&to=50us"), "startup.3.status"), "'recorded'");
    expect_text(json_at(findings(index, "from=20us"), "startup.3.status"), "'partial'");
    expect_text(json_at(findings(index, "to=70us"), "startup.5.status"), "'partial'");
    expect_text(json_at(findings(index, "from=55us"), "startup.5.status"), "'missing'");
    expect_text(json_at(findings(index, "to=55us"), "startup.5.status"), "'missing'");
}

TEST(any_frame_is_the_first_if_the_recording_shows_no_drawing)
{
    const struct index *index = load_script("0 +" LAUNCH " 5 -" LAUNCH " +" FRAME " 8 -" FRAME);
    expect_text(json_at(findings(index, ""), "startup.5.wall_ns"), "3000");
}

TEST(a_clock_that_the_trace_lacks_is_null)
{
    const struct synth_trace *trace = script("0 +a +" BINDER " 30/20 -" BINDER " -a");
    json_t *wall = findings(load(encode(trace, "regular-wall")), "");
    json_t *cpu = findings(load(encode(trace, "regular-cpu")), "");
    expect_text(finding(wall, "binder"), "30 0-30 t.a:30");
    expect_text(json_at(wall, "findings.0.cpu_ns"), "null");
    expect_text(finding(cpu, "binder"), "20 0-20 t.a:20");
    expect_text(json_at(cpu, "findings.0.wall_ns"), "null");
}

static bool is_at_or_below(const struct index_node *nodes, uint32_t node, uint32_t method)
{
    for (; node; node = nodes[node].parent)
        if (nodes[node].method == method)
            return true;
    return false;
}

// What a replay of every block says about the calls of one method in the selected range.
struct truth {
    uint64_t longest_ns;
    uint64_t from_ns;
    uint64_t to_ns;
    uint64_t after_ns;
    struct watched_call next; // The first that ends after `after_ns`.
};

static void add_watched_time(struct truth *truth, uint64_t call_start_ns, uint64_t end_ns)
{
    truth->longest_ns = max_u64(truth->longest_ns, end_ns - call_start_ns);
    truth->from_ns = min_u64(truth->from_ns, call_start_ns);
    truth->to_ns = end_ns;
    if (end_ns > truth->after_ns && (!truth->next.end_ns || truth->next.start_ns == call_start_ns))
        truth->next = (struct watched_call){.start_ns = call_start_ns, .end_ns = end_ns};
}

static struct truth replay_all(const struct selection *selection, uint32_t method,
                               uint64_t after_ns)
{
    const struct index_thread *thread = selected_thread(selection, 0);
    const struct index_node *nodes = selection->index->nodes + thread->nodes.first;
    struct truth truth = {.from_ns = END_OF_TIME, .after_ns = after_ns};
    uint64_t length_ns = 0;
    for (uint32_t block = 0; block < thread->blocks.count; block++) {
        struct decoded_block decoded;
        must(decode_block(selection->index, thread, block, &decoded, &last_error));
        for (const struct moment *at = decoded.moments; at < decoded.moments + decoded.count;
             at++) {
            uint64_t start_ns = max_u64(at[0].wall_ns, selection->query->from_ns);
            uint64_t end_ns = min_u64(at[1].wall_ns, selection->query->to_ns);
            if (!is_at_or_below(nodes, at->node, method)) {
                length_ns = 0;
            } else if (start_ns < end_ns) {
                length_ns += end_ns - start_ns;
                add_watched_time(&truth, end_ns - length_ns, end_ns);
            }
        }
    }
    return truth;
}

static void check_extent(const struct watch *watch, struct truth truth, enum accuracy accuracy)
{
    uint64_t from_ns = 0;
    uint64_t to_ns = 0;
    must(find_extent(watch, accuracy, &from_ns, &to_ns, &last_error));
    ck_assert(from_ns <= truth.from_ns && to_ns >= truth.to_ns);
    if (accuracy == EXACT || watch->edge_budget_blocks == UINT32_MAX)
        ck_assert(from_ns == truth.from_ns && to_ns == truth.to_ns);
}

static void check_watch(struct watch *watch, struct truth truth, uint32_t budget_blocks)
{
    struct longest_calls calls;
    must(find_longest_calls(watch, budget_blocks, &calls, &last_error));
    uint64_t found_ns = calls.items[0].end_ns - calls.items[0].start_ns;
    ck_assert_uint_le(found_ns, truth.longest_ns);
    ck_assert(found_ns == truth.longest_ns || calls.unsearched_ns >= truth.longest_ns);
    ck_assert(budget_blocks < UINT32_MAX || !calls.unsearched_ns);

    watch->edge_budget_blocks = budget_blocks;
    struct watched_call next;
    must(find_first_call(watch, truth.after_ns, &next, &last_error));
    ck_assert_uint_eq(next.start_ns, truth.next.start_ns);
    ck_assert_uint_eq(next.end_ns, truth.next.end_ns);
    if (truth.longest_ns) {
        check_extent(watch, truth, ROUGH);
        check_extent(watch, truth, EXACT);
    }
}

LOOP_TEST(skipping_blocks_finds_what_a_full_replay_does_or_says_what_it_may_miss, 8)
{
    uint64_t seed = (uint64_t)_i;
    const struct index *index =
        load(encode(random_trace(seed, 30000, _i % 2 ? UNBALANCED : BALANCED), "regular"));
    const struct index_thread *thread = &index->threads[default_thread(index)];
    const struct index_node *nodes = index->nodes + thread->nodes.first;
    for (int round = 0; round < 12; round++) {
        CLEANUP(query_deinit) struct query query;
        query_init(&query);
        query.from_ns = round % 3 ? random_below(&seed, thread->end_ns) : 0;
        query.to_ns = thread->end_ns -
                      (uint64_t)(round % 2) * random_below(&seed, thread->end_ns - query.from_ns);
        CLEANUP(selection_deinit) struct selection selection = {0};
        CLEANUP(watch_deinit) struct watch watch = {0};
        must(selection_init(&selection, index, &query, DEFAULT_MAIN_THREAD, &last_error) &&
             watch_init(&watch, &selection, &last_error));
        uint32_t method = nodes[1 + random_below(&seed, thread->nodes.count - 1)].method;
        for (uint32_t i = 1; i < thread->nodes.count; i++)
            if (nodes[i].method == method)
                watch_add(&watch, i);
        watch_seal(&watch);
        uint64_t after_ns = round % 4 ? random_below(&seed, thread->end_ns) : 0;
        struct truth truth = replay_all(&selection, method, after_ns);
        check_watch(&watch, truth, UINT32_MAX);
        check_watch(&watch, truth, (uint32_t)round / 2);
    }
}
