// Work that is cancelled at any of its checks fails as cancelled, and never gives half a result.
#include "parser/base/cancel.h"
#include "parser/findings/findings.h"
#include "tests/unit/support/replies.h"

static atomic_size_t check_count;
static size_t cancels_at; // 0 for never.
static struct cancel_token token;

// The linker sends every call of cancel_check() here.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
bool __real_cancel_check(struct error *err);

bool __wrap_cancel_check(struct error *err)
{
    if (++check_count == cancels_at)
        token.is_cancelled = true;
    return __real_cancel_check(err);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

struct work {
    bool (*run)(const struct work *work);
    struct span trace;
    const struct index *index;
    const struct report *report;
    const char *query;
};

static bool run_until(const struct work *work, size_t check)
{
    size_t mark = kept_count();
    check_count = 0;
    cancels_at = check;
    token.is_cancelled = false;
    cancel_token_swap(&token);
    bool is_done = work->run(work);
    cancel_token_swap(NULL);
    cancels_at = 0;
    release_since(mark);
    return is_done;
}

static void cancel_throughout(struct work work, size_t max_trials)
{
    expect(run_until(&work, 0), "%s", last_error.message);
    const size_t count = check_count;
    must(count > 4);
    for (size_t check = 1; check <= count; check += 1 + count / max_trials) {
        bool is_done = run_until(&work, check);
        expect(!is_done && error_is_cancellation(&last_error), "At check %zu of %zu: %s", check,
               count, is_done ? "it went on" : last_error.message);
    }
}

// Its main thread has enough call paths for a pass over them to check, and some rules match.
static struct span branching_trace(void)
{
    struct synth_trace *trace = random_trace(3, 70000, BALANCED);
    const char *const names[] = {"android.os.BinderProxy.transact", "android.view.View.measure",
                                 "java.io.FileInputStream.read"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        must(synth_trace_add_method(trace, 4 * (i + 1), names[i], &last_error));
    return encode(trace, "regular");
}

static bool run_ingest(const struct work *work)
{
    return try_ingest(work->trace, &default_options).start;
}

TEST(reading_a_trace_stops_cleanly)
{
    cancel_throughout((struct work){run_ingest, .trace = branching_trace()}, 60);
}

// A report would hide a result that is cut short, since its writer checks too.
static bool run_findings(const struct work *work)
{
    CLEANUP(selection_deinit) struct selection selection = {0};
    struct findings findings;
    bool is_done = selection_init(&selection, work->index, try_query(work->query),
                                  DEFAULT_MAIN_THREAD, &last_error) &&
                   findings_init(&findings, &selection, &last_error);
    must(!is_done || findings.count > 3);
    return is_done;
}

TEST(findings_stop_cleanly)
{
    const struct index *index = load(branching_trace());
    must(index->threads[0].nodes.count > 4096);
    cancel_throughout((struct work){run_findings, .index = index, .query = "app=t"}, 200);
}

static bool run_report(const struct work *work)
{
    CLEANUP(writer_deinit) struct writer out = {0};
    return writer_init(&out, (struct writer_options){.fd = -1}, &last_error) &&
           report_write(work->report, work->index, try_query(work->query), &out, &last_error) &&
           writer_finish(&out, &last_error);
}

TEST(queries_and_exports_stop_cleanly)
{
    const struct index *index = load(branching_trace());
    const struct {
        const struct report *report;
        const char *query;
    } requests[] = {
        {&methods_report, "thread=all&from_ns=1000000&hide_idle=true"},
        {&flame_report, "thread=all&search=m5&transform=recursion:t.m5"},
        {&flame_report, "inverted=true"},
        {&timeline_report, ""},
        {report_find_export("gecko", &last_error), ""},
        {report_find_export("pprof", &last_error), "thread=main"},
    };
    for (size_t i = 0; i < COUNT_OF(requests); i++)
        cancel_throughout(
            (struct work){run_report, .index = index, requests[i].report, requests[i].query}, 25);
}
