// The app's launch: which activities belong to it, its phases, and `range=startup`.
#include "parser/findings/findings.h"
#include "parser/write/report.h"
#include "tests/unit/support/replies.h"

#include <inttypes.h>

#define BIND "android.app.ActivityThread.handleBindApplication"
#define PROVIDERS "android.app.ActivityThread.installContentProviders"
#define LAUNCH "android.app.ActivityThread.performLaunchActivity"
#define CREATE "android.app.Activity.performCreate"
#define RESUME "android.app.ActivityThread.handleResumeActivity"
#define FRAME "android.view.Choreographer.doFrame"
#define DRAW "android.view.ViewRootImpl.doTraversal"
#define TOUCH "android.view.InputEventReceiver.dispatchInputEvent"

static json_t *findings(const struct index *index, const char *query)
{
    return ask(index, &findings_report, text_of("app=t&mode=instrumented&%s", query));
}

static const char *call(const char *method, int from_us, int to_us)
{
    return text_of(" %d +%s %d -%s", from_us, method, to_us, method);
}

// Launched for 10 µs, then resumed for 5.
static const char *activity(const char *name, int start_us)
{
    return text_of(" %d +" LAUNCH " +" CREATE " +t.%s.onCreate %d -t.%s.onCreate -" CREATE
                   " -" LAUNCH "%s",
                   start_us, name, start_us + 10, name, call(RESUME, start_us + 10, start_us + 15));
}

static const char *frame(int from_us, int to_us)
{
    return text_of(" %d +" FRAME " +" DRAW " %d -" DRAW " -" FRAME, from_us, to_us);
}

static const struct index *load_parts(const char *first, const char *second, const char *third)
{
    return load_script(text_of("0 +a -a%s%s%s", first, second, third));
}

// "from-to" in µs and the activities' names, or "none".
static const char *launch_of(const struct index *index)
{
    json_t *launch = at(findings(index, ""), "launch");
    if (json_is_null(launch))
        return "none";
    const char *text = text_of("%" PRId64 "-%" PRId64, integer_at(launch, "from_ns") / 1000,
                               integer_at(launch, "to_ns") / 1000);
    for (size_t i = 0; i < json_array_size(at(launch, "activities")); i++)
        text = text_of("%s %s", text, json_at(launch, text_of("activities.%zu.name", i)));
    return text;
}

TEST(the_first_frame_is_that_of_the_last_activity_and_launches_do_not_add_up)
{
    const struct index *index =
        load_parts(text_of("%s%s", activity("Splash", 100), frame(120, 125)), activity("Home", 200),
                   frame(220, 260));
    expect_text(launch_of(index), "100-260 't.Splash' 't.Home'");
    json_t *reply = findings(index, "");
    expect_text(json_at(reply, "launch.wall_ns"), "160000");
    expect_text(json_at(reply, "launch.activities.0.resume.from_ns"), "110000");
    expect_text(json_at(reply, "startup.3.wall_ns"), "10000");
    expect_text(json_at(reply, "startup.3.from_ns"), "200000");
    expect_text(json_at(reply, "startup.4.wall_ns"), "5000");
    expect_text(json_at(reply, "startup.5.wall_ns"), "40000");
}

TEST(a_trampoline_that_is_never_resumed_belongs_to_the_launch)
{
    const struct index *index =
        load_parts(call(LAUNCH, 50, 60), activity("Home", 200), frame(220, 260));
    expect_text(launch_of(index), "50-260 null 't.Home'");
    expect_text(json_at(findings(index, ""), "launch.activities.0.resume.status"), "'missing'");
}

TEST(an_activity_after_input_or_after_a_second_is_a_navigation)
{
    const char *first = text_of("%s%s", activity("Home", 100), frame(120, 125));
    const char *touch = call(TOUCH, 130, 135);
    expect_text(launch_of(load_parts(first, touch, activity("Cart", 200))), "100-125 't.Home'");
    expect_text(launch_of(load_parts(first, activity("Cart", 1000115), "")), "100-125 't.Home'");
    expect_text(launch_of(load_parts(first, activity("Cart", 1000114), frame(1000200, 1000300))),
                "100-1000300 't.Home' 't.Cart'");

    const struct index *index = load_parts(touch, activity("Cart", 200), frame(220, 260));
    expect_text(launch_of(index), "none");
    expect_text(json_at(findings(index, ""), "startup.3.status"), "'missing'");
}

TEST(a_hot_start_has_only_a_resume)
{
    expect_text(launch_of(load_parts(call(RESUME, 50, 60), frame(70, 80), "")), "50-80 null");
}

TEST(a_process_that_started_long_before_its_activity_is_no_part_of_the_launch)
{
    const char *bind = text_of(" 10 +" BIND "%s 30 -" BIND, call(PROVIDERS, 12, 20));
    expect_text(launch_of(load_parts(bind, activity("Home", 100), frame(120, 125))),
                "10-125 't.Home'");
    const struct index *index =
        load_parts(bind, activity("Home", 5000000), frame(5000020, 5000025));
    expect_text(launch_of(index), "5000000-5000025 't.Home'");
    expect_text(json_at(findings(index, ""), "startup.1.status"), "'missing'");
}

TEST(a_range_that_starts_later_does_not_make_another_frame_the_first)
{
    const struct index *index = load_parts(activity("Home", 100), frame(120, 125), frame(130, 150));
    expect_text(json_at(findings(index, "from=116us"), "startup.5.from_ns"), "120000");
    expect_text(json_at(findings(index, "from=116us"), "launch.status"), "'partial'");
    expect_text(json_at(findings(index, "from=126us"), "startup.5.status"), "'missing'");
    expect_text(json_at(findings(index, "from=126us"), "launch"), "null");
}

TEST(a_phase_is_recorded_partial_or_missing)
{
    const struct index *index = load_script(
        "2/0 +a -a 5/5 -android.app.Instrumentation.callApplicationOnCreate +" FRAME " +" DRAW
        " 8/8 -" DRAW " -" FRAME " 10/10 +" LAUNCH " 50/30 -" LAUNCH " +" FRAME " 52/32 -" FRAME
        " 60/33 +" FRAME " 61/34 +" DRAW " 80/44 -" DRAW " -" FRAME " 90/45 +a -a");
    // It was under way when the recording began.
    expect_text(launch_of(index), "0-80 null");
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
    expect_text(json_at(findings(index, "to=55us"), "startup.5.status"), "'missing'");
}

TEST(a_launch_is_partial_until_its_first_frame_ends)
{
    const char *home = activity("Home", 100);
    expect_text(json_at(findings(load_parts(home, "", ""), ""), "launch.status"), "'partial'");
    const struct index *index = load_parts(home, " 120 +" FRAME " +" DRAW, " end=500");
    expect_text(json_at(findings(index, ""), "launch.status"), "'partial'");
}

TEST(any_frame_is_the_first_if_the_recording_shows_no_drawing)
{
    const struct index *index = load_script("0 +" LAUNCH " 5 -" LAUNCH " +" FRAME " 8 -" FRAME);
    expect_text(json_at(findings(index, ""), "startup.5.wall_ns"), "3000");
}

TEST(the_startup_range_selects_the_launch_on_any_thread)
{
    const struct index *index =
        load_parts(activity("Home", 100), frame(120, 125), " 300 +a -a @2:io 0 +b 300 -b");
    expect_text(json_at(ask(index, &methods_report, "range=startup&thread=io"), "total_ns"),
                "25000");
    expect_text(
        json_at(ask(index, &methods_report, "range=startup&thread=io&to=110us"), "total_ns"),
        "10000");
}
