#include "parser/read/tick_rate.h"

#include "parser/base/memory.h"
#include "parser/base/numbers.h"
#include "parser/base/units.h"

#include <math.h>

// A record's two clocks are not read at the same instant, which matters little over this long.
enum { STRETCH_CPU_NS = 10000000 };

// Those of the usual Arm chips. Without a counter, ART reads nanoseconds.
static const uint64_t usual_rates[] = {13000000, 19200000, 24000000,
                                       24576000, 26000000, NS_PER_SECOND};

static double rate_of(uint64_t ticks, uint64_t ns)
{
    return (double)ticks * NS_PER_SECOND / (double)ns;
}

// A thread gets no more CPU time than passes on the wall clock.
static void add_to_stretch(struct tick_survey *survey, const struct event *event)
{
    const struct event *start = &survey->stretch_start;
    if (survey->records && event->thread_id == start->thread_id && event->cpu >= start->cpu) {
        if (event->cpu - start->cpu < STRETCH_CPU_NS || event->wall <= start->wall)
            return;
        double rate = rate_of(event->wall - start->wall, event->cpu - start->cpu);
        if (survey->max_rate_by_cpu <= 0 || rate < survey->max_rate_by_cpu)
            survey->max_rate_by_cpu = rate;
    }
    survey->stretch_start = *event;
}

void tick_survey_add(struct tick_survey *survey, const struct event *events, size_t count)
{
    for (const struct event *event = events; event < events + count; event++) {
        add_to_stretch(survey, event);
        survey->first_tick =
            survey->records ? min_u64(survey->first_tick, event->wall) : event->wall;
        survey->last_tick = max_u64(survey->last_tick, event->wall);
        survey->exits += event->action != ACTION_ENTER;
        survey->records++;
    }
}

// Allows for the error of a bound.
static bool is_at_most(double rate, double limit)
{
    return rate <= limit * 1.001;
}

uint64_t tick_survey_rate(const struct tick_survey *survey, uint64_t start_ns, uint64_t elapsed_ns)
{
    if (!elapsed_ns || survey->last_tick == survey->first_tick)
        return 0;
    // The records lie within the recording.
    double low = rate_of(survey->last_tick - survey->first_tick, elapsed_ns);
    // The counter starts before the monotonic clock, and goes on while the device sleeps. Where it
    // was reset since, as in an emulator, this is no bound.
    double high = start_ns ? rate_of(survey->first_tick, start_ns) : 0;
    high = is_at_most(low, high) ? high : INFINITY;
    if (survey->max_rate_by_cpu > 0)
        high = fmin(high, survey->max_rate_by_cpu);
    // A usual rate near one bound proves nothing: a thread that runs for 94% of the time makes
    // 24.576 MHz look like 26.
    bool bounds_meet = is_at_most(low, high) && high <= low * 1.02;
    if (!bounds_meet || low < 1e6 || high > 1e10)
        return 0;
    for (size_t i = 0; i < COUNT_OF(usual_rates); i++)
        if (is_at_most(low, (double)usual_rates[i]) && is_at_most((double)usual_rates[i], high))
            return usual_rates[i];
    return (uint64_t)((low + high) / 2);
}
