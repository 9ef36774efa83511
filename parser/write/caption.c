#include "parser/write/caption.h"

#include "parser/base/units.h"

#include <stdarg.h>
#include <stdio.h>

__attribute__((format(printf, 2, 3))) static void append(struct caption *caption,
                                                         const char *format, ...)
{
    size_t used = strlen(caption->text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(caption->text + used, sizeof caption->text - used, format, arguments);
    va_end(arguments);
}

static void append_time(struct caption *caption, uint64_t ns, const char *what)
{
    if (ns)
        append(caption, " · %s %s", format_duration(ns).text, what);
}

// Over all threads it can be most of the time shown. How much of it a filter took is not known.
static void append_assumed_share(struct caption *caption, const struct tree *tree,
                                 enum clock_kind clock)
{
    uint64_t assumed_ns = min_u64(tree->kept_assumed_ns, on_clock(clock, tree->total));
    if (assumed_ns && clock != CLOCK_CPU)
        append(caption, ", %s%s of it assumed",
               tree->idle.wall_ns || tree->filtered.wall_ns ? "up to " : "",
               format_duration(assumed_ns).text);
}

struct caption describe_selection(const struct selection *selection, const struct tree *tree)
{
    const struct query *query = selection->query;
    enum clock_kind clock = selection->clock;
    struct caption caption = {""};
    if (selection->threads.count == 1)
        append(&caption, "%.80s", thread_name(selection, selected_thread(selection, 0)));
    else
        append(&caption, "%s threads", format_count(selection->threads.count).text);
    if (has_range(query))
        append(&caption, " · %s to %s", format_duration(query->from_ns).text,
               format_duration(max_u64(selection_end_ns(selection), query->from_ns)).text);
    append(&caption, " · %s of %s time", format_duration(on_clock(clock, tree->total)).text,
           clock == CLOCK_CPU ? "CPU" : clock_names[clock]);
    append_assumed_share(&caption, tree, clock);
    append_time(&caption, on_clock(clock, tree->idle), "idle hidden");
    append_time(&caption, on_clock(clock, tree->assumed), "assumed hidden");
    append_time(&caption, on_clock(clock, tree->filtered), "filtered out");
    if (selection->mode != MODE_UNKNOWN)
        append(&caption, " · %s", mode_names[selection->mode]);
    text_make_printable(caption.text);
    return caption;
}
