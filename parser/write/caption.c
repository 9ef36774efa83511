#include "parser/write/caption.h"

#include "parser/base/units.h"
#include "parser/merge/merged_tree.h"
#include "parser/merge/set_notes.h"

static void append_time(struct caption *caption, uint64_t ns, const char *what)
{
    if (ns)
        text_join(caption->text, " · ", "%s %s", format_duration(ns).text, what);
}

// Over all threads, assumed time can be most of what is shown. It is not known how much of it a
// filter removed, hence "up to".
static void append_assumed_share(struct caption *caption, const struct tree *tree,
                                 enum clock_kind clock)
{
    uint64_t assumed_ns = min_u64(tree->kept_assumed_ns, times_on_clock(clock, tree->total));
    if (assumed_ns && clock != CLOCK_CPU)
        text_join(caption->text, ", ", "%s%s of it assumed",
                  tree->idle.wall_ns || tree->filtered.wall_ns ? "up to " : "",
                  format_duration(assumed_ns).text);
}

static void append_threads(struct caption *caption, const struct tree *tree)
{
    if (tree->thread_count == 1)
        text_join(caption->text, " · ", "%.80s", tree->threads[0].name);
    else
        text_join(caption->text, " · ", "%s threads", format_count(tree->thread_count).text);
}

static void append_selection(struct caption *caption, const struct tree *tree,
                             const struct query *query)
{
    if (query->range == RANGE_STARTUP)
        text_join(caption->text, " · ", "Start-up of %s",
                  format_duration(query->to_ns - query->from_ns).text);
    append_threads(caption, tree);
    if (query_has_range(query))
        text_join(caption->text, " · ", "%s to %s", format_duration(query->from_ns).text,
                  format_duration(max_u64(tree->timing.end_ns, query->from_ns)).text);
}

struct caption caption_of_set(const struct merged_tree *merged)
{
    const struct query *query = &merged->query;
    const size_t count = merged->set->trace_count;
    const size_t left_out_count = merged_set_left_out_count(merged->set);
    struct caption caption = {""};
    text_join(caption.text, "", "%s%s trace%s", query->range == RANGE_STARTUP ? "Start-up in " : "",
              format_count(count).text, count == 1 ? "" : "s");
    if (left_out_count)
        text_join(caption.text, ", ", "%s left out", format_count(left_out_count).text);
    if (query->from_ns || query->to_ns != END_OF_TIME)
        text_join(caption.text, " · ", "%s to %s of each", format_duration(query->from_ns).text,
                  query->to_ns == END_OF_TIME ? "the end" : format_duration(query->to_ns).text);
    return caption;
}

struct caption caption_describe(const struct tree *tree, const struct query *query)
{
    enum clock_kind clock = tree->timing.clock;
    struct caption caption = tree->merged ? caption_of_set(tree->merged) : (struct caption){""};
    if (tree->merged)
        append_threads(&caption, tree);
    else
        append_selection(&caption, tree, query);
    text_join(caption.text, " · ", "%s of %s time",
              format_duration(times_on_clock(clock, tree->total)).text,
              clock == CLOCK_CPU ? "CPU" : clock_names[clock]);
    append_assumed_share(&caption, tree, clock);
    append_time(&caption, times_on_clock(clock, tree->idle), "idle hidden");
    append_time(&caption, times_on_clock(clock, tree->assumed), "assumed hidden");
    append_time(&caption, times_on_clock(clock, tree->filtered), "filtered out");
    if (tree->timing.mode != MODE_UNKNOWN)
        text_join(caption.text, " · ", "%s", mode_names[tree->timing.mode]);
    text_make_printable(caption.text);
    return caption;
}
