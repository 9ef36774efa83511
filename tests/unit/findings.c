// Findings, and the search of the timeline behind them.
#include "parser/findings/findings.h"
#include "parser/base/random.h"
#include "parser/findings/call_edges.h"
#include "parser/query/search.h"
#include "parser/write/report.h"
#include "tests/unit/support/replies.h"

#include <inttypes.h>

#define BINDER "android.os.BinderProxy.transact"
#define INFLATE "android.view.LayoutInflater.inflate"
#define FRAME "android.view.Choreographer.doFrame"
#define DRAW "android.view.ViewRootImpl.doTraversal"
#define CALLBACK "android.view.Choreographer$CallbackRecord.run"
#define MEASURE "android.view.View.measure"
#define SYNC "android.view.ThreadedRenderer.nSyncAndDrawFrame"
#define LOOP "android.os.Looper.loop"
#define POLL "android.os.MessageQueue.nativePollOnce"
#define SLEEP "java.lang.Thread.sleep"

static json_t *findings(const struct index *index, const char *query)
{
    return ask(index, &findings_report, text_of("app=t&mode=instrumented&%s", query));
}

// NULL if the reply has no such finding.
static json_t *find(json_t *reply, const char *rule)
{
    json_t *list = at(reply, "findings");
    for (size_t i = 0; i < json_array_size(list); i++)
        if (strcmp(string_at(json_array_get(list, i), "rule"), rule) == 0)
            return json_array_get(list, i);
    return NULL;
}

// "time from-to", and then "blamed:time" for each, in µs; or "none".
static const char *finding(json_t *reply, const char *rule)
{
    json_t *item = find(reply, rule);
    if (!item)
        return "none";
    const char *text =
        text_of("%" PRId64 " %" PRId64 "-%" PRId64, integer_at(item, "time_ns") / 1000,
                integer_at(item, "from_ns") / 1000, integer_at(item, "to_ns") / 1000);
    for (size_t i = 0; i < json_array_size(at(item, "blame")); i++) {
        json_t *share = json_array_get(at(item, "blame"), i);
        text = text_of("%s %s:%" PRId64, text, string_at(share, "name"),
                       integer_at(share, "time_ns") / 1000);
    }
    return text;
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

// The flame graph that the link of the second finding opens.
static json_t *linked_flame(const struct index *index)
{
    const char *link = string_at(findings(index, ""), "findings.1.viewer_query");
    const char *query = "";
    for (const char *at = link + strlen("tab=flame&"); *at; at += *at == '%' ? 3 : 1) {
        long byte = *at == '%' ? strtol(text_of("%.2s", at + 1), NULL, 16) : *at;
        query = text_of("%s%c", query, (char)byte);
    }
    return ask(index, &flame_report, query);
}

TEST(a_link_selects_the_stack_in_the_flame_graph)
{
    const struct index *index = load_script("0 +a 10 +" BINDER " 30 -" BINDER " 31 -a");
    json_t *flame = linked_flame(index);
    size_t selected = (size_t)integer_at(flame, "selected");
    expect_text(frame_name(flame, cell(at(flame, "nodes"), "frame", selected)), BINDER);
}

TEST(the_link_of_a_cost_marks_all_of_its_calls_in_the_whole_range)
{
    const struct index *index =
        load_script("0 +a 10 +" BINDER " 30 -" BINDER " 31 -a +b +" BINDER " 36 -" BINDER " -b");
    json_t *flame = linked_flame(index);
    expect_text(json_at(flame, "matches"), "{'methods':1,'total_ns':25000}");
}

TEST(the_link_of_a_cost_marks_any_number_of_methods_and_none_that_only_look_alike)
{
    const char *script = "0 +java.io.File.deleteOnExit 5 -java.io.File.deleteOnExit";
    for (int i = 0; i < 40; i++)
        script = text_of("%s +java.io.FileInputStream.m%d %d -java.io.FileInputStream.m%d", script,
                         i, 15 + 10 * i, i);
    const struct index *index =
        load_script(text_of("%s +java.io.File.delete 410 -java.io.File.delete", script));
    expect_text(json_at(linked_flame(index), "matches"), "{'methods':41,'total_ns':405000}");
}

TEST(every_rule_fits_in_a_search)
{
    for (const struct rule *rule = cost_rules; rule < cost_rules + COST_RULE_COUNT; rule++) {
        const char *const *lists[] = {rule->methods, rule->sections};
        for (size_t i = 0; i < 2; i++) {
            size_t bytes = 0;
            for (const char *const *pattern = lists[i]; pattern && *pattern; pattern++)
                bytes += strlen(*pattern) + strlen("|^\\b");
            ck_assert_uint_le(bytes, MAX_SEARCH_BYTES);
        }
    }
}

TEST(assumed_time_is_no_finding_but_a_stuck_main_thread_is)
{
    const struct index *index = load_script("0 +" LOOP " +" POLL " 5 -" POLL " +a 10 +" SLEEP
                                            " @2:io 0 +b 20 +" SLEEP " end=1000");
    expect_text(finding(findings(index, ""), "wait"), "990 10-1000 t.a:990");
    expect_text(finding(findings(index, ""), "long_stretch"), "995 5-1000 t.a:995");
    expect_text(finding(findings(index, "from=500us&to=600us"), "long_stretch"),
                "100 500-600 t.a:100");
    expect_text(finding(findings(index, "thread=io"), "wait"), "none");
}

TEST(a_stretch_ends_at_the_loop_and_input_handled_in_the_poll_is_one)
{
    const struct index *index = load_script("0 +" LOOP " +a 30 -a +a 50 -a +" POLL
                                            " 500 +touch 540 -touch 900 -" POLL " -" LOOP);
    json_t *reply = findings(index, "");
    expect_text(finding(reply, "long_stretch"), "40 500-540 t.touch:40");
    expect_text(json_at(reply, "findings.0.longest.2.wall_ns"), "20000");
    expect_text(json_at(reply, "busy_ns"), "90000");
    const char *link = string_at(reply, "findings.0.viewer_query") + strlen("tab=flame&");
    json_t *flame = ask(index, &flame_report, text_of("%s&hide_idle=true", link));
    size_t selected = (size_t)integer_at(flame, "selected");
    expect_text(frame_name(flame, cell(at(flame, "nodes"), "frame", selected)), "touch");
}

TEST(a_pass_through_is_not_blamed_but_the_method_that_holds_its_time)
{
    // `create` hands all of its time to `build`, most of which is in `toolbar`. The many small
    // calls of `callback` have the largest self time.
    json_t *reply = findings(
        load_script("0 +" LOOP " +android.Fragment.start +create +build 10 +toolbar 15 +icon 45 "
                    "-icon +text 75 -text -toolbar 100 -build -create +callback 140 -callback "
                    "-android.Fragment.start -" LOOP),
        "");
    expect_text(finding(reply, "long_stretch"), "140 0-140 t.build:100 t.callback:40");
    expect_text(json_at(reply, "findings.0.blame.0.inner.name"), "'t.toolbar'");
    expect_text(json_at(reply, "findings.0.blame.0.inner.time_ns"), "65000");
    expect_text(json_at(reply, "findings.0.blame.1.inner"), "null");
}

TEST(a_caller_that_several_costs_share_is_named_whatever_class_r8_gave_it)
{
    const char *blocking = "+kotlin.Merged.dispatch +kotlin.Merged.runBlocking$default";
    const char *done = "-kotlin.Merged.runBlocking$default -kotlin.Merged.dispatch";
    json_t *reply = findings(load_script(text_of("0 +a %s 30 %s -a +b %s 50 %s -b +c "
                                                 "+kotlinx.coroutines.BuildersKt.runBlocking 55 "
                                                 "-kotlinx.coroutines.BuildersKt.runBlocking -c "
                                                 "+runBlockingTask 56 -runBlockingTask",
                                                 blocking, done, blocking, done)),
                             "");
    expect_text(finding(reply, "run_blocking"), "55 0-30 t.a:30 t.b:20 t.c:5");
    expect_text(json_at(find(reply, "run_blocking"), "shared_caller.name"),
                "'kotlin.Merged.dispatch'");
    expect_text(json_at(find(reply, "run_blocking"), "shared_caller.time_ns"), "50000");
}

TEST(binder_names_the_remote_calls_and_gives_no_advice_to_cache_the_frameworks_own)
{
    const struct index *index = load_script("0 +android.IWindow$Proxy.relayout +" BINDER
                                            " 30 -" BINDER " -android.IWindow$Proxy.relayout"
                                            " +a +android.IPackages$Proxy.query +" BINDER
                                            " 50 -" BINDER " -android.IPackages$Proxy.query -a");
    json_t *both = find(findings(index, ""), "binder");
    expect_text(json_at(both, "methods.0.name"), "'android.IWindow$Proxy.relayout'");
    expect_text(json_at(both, "methods.0.by_framework"), "true");
    expect_text(json_at(both, "methods.1.name"), "'android.IPackages$Proxy.query'");
    ck_assert(!json_object_get(at(both, "methods.1"), "by_framework"));
    expect_contains(string_at(both, "advice"), "cache");
    ck_assert(!strstr(string_at(find(findings(index, "to=30us"), "binder"), "advice"), "cache"));
}

TEST(measuring_names_the_view_that_spends_the_time_and_not_those_around_it)
{
    json_t *reply = findings(
        load_script("0 +" MEASURE " +android.Decor.onMeasure 1 +" MEASURE
                    " +androidx.Grid.onMeasure "
                    "81 +" MEASURE " +android.Text.onMeasure 100 -android.Text.onMeasure -" MEASURE
                    " -androidx.Grid.onMeasure -" MEASURE " -android.Decor.onMeasure -" MEASURE),
        "");
    json_t *methods = at(find(reply, "measure"), "methods");
    ck_assert_uint_eq(json_array_size(methods), 2);
    expect_text(json_at(methods, "0.name"), "'androidx.Grid.onMeasure'");
    expect_text(json_at(methods, "0.time_ns"), "99000");
}

TEST(a_frame_that_waits_for_render_thread_is_not_blamed_on_a_small_accessor)
{
    json_t *reply = findings(
        load_script("0 +" FRAME " +getCount 2 -getCount +" SYNC " 100 -" SYNC " -" FRAME), "");
    expect_text(finding(reply, "render_thread"), "98 2-100");
    expect_text(finding(reply, "slow_frame"), "100 0-100");
    expect_text(json_at(find(reply, "slow_frame"), "methods.0.name"), "'" SYNC "'");
    // The frame is one event, so it is not also the longest stretch.
    expect_text(finding(reply, "long_stretch"), "none");
    expect_text(finding(reply, "unexplained"), "none");
}

TEST(the_last_finding_is_the_time_that_no_rule_explains)
{
    json_t *reply =
        findings(load_script("0 +" LOOP " +" POLL " 500 -" POLL " +sort +" BINDER " 510 -" BINDER
                             " 600 -sort "
                             "+org.lib.Layout.run +org.lib.Layout.a 603 -org.lib.Layout.a 640 "
                             "-org.lib.Layout.run -" LOOP),
                 "");
    expect_text(json_at(reply, "findings.2.rule"), "'unexplained'");
    expect_text(finding(reply, "unexplained"), "130 500-600 t.sort:90");
    expect_text(json_at(reply, "findings.2.methods.0.name"), "'org.lib.Layout.run'");
    expect_text(json_at(reply, "findings.2.methods.0.time_ns"), "40000");
}

TEST(frames_that_a_sampler_ran_together_are_split_at_the_first_callback_after_a_traversal)
{
    const struct index *index =
        load_script("0 +" FRAME " +" DRAW " 29000 -" DRAW " 30000 +" CALLBACK " +fling 32000 -fling"
                    " -" CALLBACK " 33000 +" CALLBACK " +" DRAW " 80000 -" DRAW " +fling 82000"
                    " -fling +" DRAW " 85000 -" DRAW " -" CALLBACK " 86000 -" FRAME);
    json_t *sampled = ask(index, &findings_report, "mode=sampled");
    expect_text(finding(sampled, "slow_frame"), "50000 30000-80000");
    expect_text(json_at(find(sampled, "slow_frame"), "longest.2.wall_ns"), "6000000");
    expect_text(json_at(find(sampled, "slow_frame"), "frame_count"), "3");
    expect_text(json_at(find(sampled, "slow_frame"), "overrun_count"), "2");
    // With every call recorded, it is one frame that drew three windows.
    expect_text(json_at(find(findings(index, ""), "slow_frame"), "wall_ns"), "86000000");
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
    struct call_span next; // The first that ends after `after_ns`.
};

static void add_time_inside(struct truth *truth, uint64_t call_start_ns, uint64_t end_ns)
{
    truth->longest_ns = max_u64(truth->longest_ns, end_ns - call_start_ns);
    truth->from_ns = min_u64(truth->from_ns, call_start_ns);
    truth->to_ns = end_ns;
    if (end_ns > truth->after_ns && (!truth->next.end_ns || truth->next.start_ns == call_start_ns))
        truth->next = (struct call_span){.start_ns = call_start_ns, .end_ns = end_ns};
}

static struct truth replay_all(const struct selection *selection, uint32_t method,
                               uint64_t after_ns)
{
    const struct index_thread *thread = selection_thread(selection, 0);
    const struct index_node *nodes = selection->index->nodes + thread->nodes.first;
    struct truth truth = {.from_ns = END_OF_TIME, .after_ns = after_ns};
    uint64_t length_ns = 0;
    for (uint32_t block = 0; block < thread->blocks.count; block++) {
        struct decoded_block decoded;
        must(index_decode_block(selection->index, thread, block, &decoded, &last_error));
        for (const struct timeline_point *at = decoded.points; at < decoded.points + decoded.count;
             at++) {
            uint64_t start_ns = max_u64(at[0].wall_ns, selection->query->from_ns);
            uint64_t end_ns = min_u64(at[1].wall_ns, selection->query->to_ns);
            if (!is_at_or_below(nodes, at->node, method)) {
                length_ns = 0;
            } else if (start_ns < end_ns) {
                length_ns += end_ns - start_ns;
                add_time_inside(&truth, end_ns - length_ns, end_ns);
            }
        }
    }
    return truth;
}

static void check_extent(const struct call_set *set, struct truth truth)
{
    uint64_t from_ns = 0;
    uint64_t to_ns = 0;
    must(call_set_find_extent(set, &from_ns, &to_ns, &last_error));
    ck_assert(from_ns <= truth.from_ns && to_ns >= truth.to_ns);
    if (set->edge_budget_blocks == UINT32_MAX)
        ck_assert(from_ns == truth.from_ns && to_ns == truth.to_ns);
    must(call_set_find_edge(set, EDGE_EXACT, &from_ns, to_ns, &last_error) &&
         call_set_find_edge(set, EDGE_EXACT, &to_ns, from_ns, &last_error));
    ck_assert(from_ns == truth.from_ns && to_ns == truth.to_ns);
}

static void check_searches(struct call_set *set, struct truth truth, uint32_t budget_blocks)
{
    struct longest_calls calls;
    must(call_set_find_longest(set, 0, budget_blocks, &calls, &last_error));
    uint64_t found_ns = calls.items[0].end_ns - calls.items[0].start_ns;
    ck_assert_uint_le(found_ns, truth.longest_ns);
    ck_assert(found_ns == truth.longest_ns || calls.unsearched_ns >= truth.longest_ns);
    ck_assert(budget_blocks < UINT32_MAX || !calls.unsearched_ns);

    set->edge_budget_blocks = budget_blocks;
    struct call_span next;
    must(call_set_find_first(set, truth.after_ns, &next, &last_error));
    ck_assert_uint_eq(next.start_ns, truth.next.start_ns);
    ck_assert_uint_eq(next.end_ns, truth.next.end_ns);
    if (truth.longest_ns)
        check_extent(set, truth);
}

LOOP_TEST(skipping_blocks_finds_what_a_full_replay_does_or_says_what_it_may_miss, 8)
{
    uint64_t seed = (uint64_t)_i;
    const struct index *index =
        load(encode(random_trace(seed, 30000, _i % 2 ? UNBALANCED : BALANCED), "regular"));
    const struct index_thread *thread = &index->threads[index_default_thread(index)];
    const struct index_node *nodes = index->nodes + thread->nodes.first;
    for (int round = 0; round < 12; round++) {
        CLEANUP(query_deinit) struct query query;
        query_init(&query);
        query.from_ns = round % 3 ? random_below(&seed, thread->end_ns) : 0;
        query.to_ns = thread->end_ns -
                      (uint64_t)(round % 2) * random_below(&seed, thread->end_ns - query.from_ns);
        CLEANUP(selection_deinit) struct selection selection = {0};
        CLEANUP(call_set_deinit) struct call_set set = {0};
        must(selection_init(&selection, index, &query, DEFAULT_MAIN_THREAD, &last_error) &&
             call_set_init(&set, &selection, &last_error));
        uint32_t method = nodes[1 + random_below(&seed, thread->nodes.count - 1)].method;
        for (uint32_t i = 1; i < thread->nodes.count; i++)
            if (nodes[i].method == method)
                call_set_add(&set, i);
        call_set_finish(&set);
        uint64_t after_ns = round % 4 ? random_below(&seed, thread->end_ns) : 0;
        struct truth truth = replay_all(&selection, method, after_ns);
        check_searches(&set, truth, UINT32_MAX);
        check_searches(&set, truth, (uint32_t)round / 2);
    }
}
