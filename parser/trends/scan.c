#include "parser/trends/scan.h"

#include "parser/base/numbers.h"
#include "parser/base/statistics.h"

#include <math.h>
#include <stdlib.h>

enum {
    MAX_WINDOW_BUILDS = 60,
    MIN_SIDE_BUILDS = 3,
    MAX_AFTER_BUILDS = 30,
};

static const double MIN_SHARE = 0.02;  // Of the level; a smaller step is not worth a message.
static const double MIN_NOISE = 0.001; // Of the level.
static const double MIN_STRENGTH = 4.5;

// The builds since the last restart, on a scale on which noise is the same at every level.
struct history {
    double x[SCAN_MAX_BUILDS];
    size_t count;
    bool is_logarithmic; // Otherwise `x` is the value over `scale`, so that no square overflows.
    double scale;
    double noise;
};

// The builds since the last step, without spikes.
struct window {
    size_t first; // In the history.
    size_t count;
    double sums[MAX_WINDOW_BUILDS + 1]; // Of the builds before each position, less `origin` each.
    double sum_of_squares;
    double origin; // Subtracting it keeps the digits of a small change to a large level.
};

// A division of the window into an old and a new level.
struct split {
    size_t before_count;
    size_t after_count;
    double before;
    double after;
    double squared_error;
};

double step_change_percent(const struct step *step)
{
    double percent = 100 * ((step->after - step->before) / fabs(step->before));
    return isfinite(percent) ? percent : NAN;
}

double scan_build_value(double *runs, size_t count)
{
    sort_doubles(runs, count);
    const size_t dropped = count / 5;
    long double sum = 0;
    for (size_t i = dropped; i < count - dropped; i++)
        sum += runs[i];
    return (double)(sum / (long double)(count - 2 * dropped));
}

// From the differences of neighbours, which a step hardly changes, capped so that spikes do not.
static double estimate_noise(const struct history *history)
{
    double gaps[SCAN_MAX_BUILDS] = {0};
    const size_t count = history->count - 1;
    for (size_t i = 0; i < count; i++)
        gaps[i] = fabs(history->x[i + 1] - history->x[i]);
    const double cap = 4 * select_median(gaps, count);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += gaps[i] < cap ? gaps[i] * gaps[i] : cap * cap;
    return sqrt(sum / (double)count / 2);
}

static void history_init(struct history *history, const double *values, size_t count)
{
    *history = (struct history){.count = count, .is_logarithmic = true};
    for (size_t i = 0; i < count; i++) {
        history->is_logarithmic &= values[i] > 0;
        history->scale = fabs(values[i]) > history->scale ? fabs(values[i]) : history->scale;
    }
    for (size_t i = 0; i < count && history->scale > 0; i++)
        history->x[i] = history->is_logarithmic ? log(values[i]) : values[i] / history->scale;
    history->noise = estimate_noise(history);
}

static double value_of(const struct history *history, double x)
{
    return history->is_logarithmic ? exp(x) : x * history->scale;
}

// The noise about the level `x`. It has a floor, because a count can be the same in every build.
static double noise_at(const struct history *history, double x)
{
    return fmax(history->noise, MIN_NOISE * (history->is_logarithmic ? 1 : fabs(x)));
}

// The build's own value, or the median of the nearest five if it is far from that.
static double without_spike(const struct history *history, size_t build)
{
    double nearest[5];
    size_t first = min_u64(saturating_sub(build, 2), history->count - 5);
    memcpy(nearest, &history->x[first], sizeof nearest);
    double median = select_median(nearest, 5);
    double x = history->x[build];
    return fabs(x - median) > 3 * noise_at(history, median) ? median : x;
}

static void window_init(struct window *window, const struct history *history, size_t count)
{
    *window = (struct window){.first = history->count - count, .count = count};
    window->origin = without_spike(history, window->first);
    for (size_t i = 0; i < count; i++) {
        double x = without_spike(history, window->first + i) - window->origin;
        window->sums[i + 1] = window->sums[i] + x;
        window->sum_of_squares += x * x;
    }
}

static struct split split_at(const struct window *window, size_t before_count)
{
    const size_t after_count = window->count - before_count;
    const double before_sum = window->sums[before_count];
    const double after_sum = window->sums[window->count] - before_sum;
    const double before = before_sum / (double)before_count;
    const double after = after_sum / (double)after_count;
    const double error = window->sum_of_squares - before * before_sum - after * after_sum;
    return (struct split){before_count, after_count, window->origin + before,
                          window->origin + after, error > 0 ? error : 0};
}

static struct split best_split(const struct window *window)
{
    const size_t first = max_u64(MIN_SIDE_BUILDS, saturating_sub(window->count, MAX_AFTER_BUILDS));
    struct split best = split_at(window, first);
    for (size_t at = first + 1; at + MIN_SIDE_BUILDS <= window->count; at++) {
        struct split split = split_at(window, at);
        if (split.squared_error < best.squared_error)
            best = split;
    }
    return best;
}

// The noise, or the scatter about the two levels if that is more.
static double scatter_of(const struct history *history, const struct split *split)
{
    double freedom = (double)(split->before_count + split->after_count - 2);
    return fmax(noise_at(history, split->before), sqrt(split->squared_error / freedom));
}

// Near zero, any change is a large share, so counts and times must also move by a tenth.
static bool is_large(const struct history *history, const struct step *step, const char *unit)
{
    const bool has_floor =
        strcmp(unit, "count") == 0 || (strcmp(unit, "ms") == 0 && !history->is_logarithmic);
    const double change = fabs(step->after - step->before);
    return change > 0 && change >= MIN_SHARE * fmin(fabs(step->before), fabs(step->after)) &&
           (!has_floor || change >= 0.1);
}

// A t statistic, with an allowance for noise that lingers, and for a noise known from few builds.
static bool is_strong(const struct history *history, const struct split *split, bool is_sensitive)
{
    const double variance = 1 / (double)split->before_count + 1 / (double)split->after_count +
                            (is_sensitive ? 0.02 : 0.1);
    const double least = MIN_STRENGTH * (1 + 3 / (double)(history->count - 1));
    return fabs(split->after - split->before) >=
           least * scatter_of(history, split) * sqrt(variance);
}

// The chance of at least `successes` in `trials`.
static double binomial_tail(size_t successes, size_t trials, double chance)
{
    double term = pow(chance, (double)trials);
    double sum = term;
    for (size_t i = trials; i > successes; i--) {
        term *= (double)i / (double)(trials - i + 1) * (1 - chance) / chance;
        sum += term;
    }
    return sum;
}

// Whether more builds are at the new level than the spikes before the split can explain.
static bool is_persistent(const struct history *history, const struct window *window,
                          const struct split *split, bool is_sensitive)
{
    const double midpoint = (split->before + split->after) / 2;
    size_t beyond_before = 0;
    size_t beyond_after = 0;
    bool is_beyond = false;
    for (size_t i = 0; i < window->count; i++) {
        double x = history->x[window->first + i];
        is_beyond = split->after > split->before ? x > midpoint : x < midpoint;
        *(i < split->before_count ? &beyond_before : &beyond_after) += is_beyond;
    }
    const double chance = ((double)beyond_before + 0.5) / (double)(split->before_count + 1);
    return is_beyond &&
           binomial_tail(beyond_after, split->after_count, chance) <= (is_sensitive ? 1e-4 : 1e-5);
}

// The suspects span the splits that fit nearly as well as the best.
static void widen_suspects(const struct history *history, const struct window *window,
                           const struct split *best, struct step *step)
{
    const double limit = best->squared_error + 6 * pow(scatter_of(history, best), 2);
    for (size_t at = 1; at < window->count; at++) {
        if (split_at(window, at).squared_error <= limit) {
            size_t build = step->index - best->before_count + at;
            step->first_suspect = min_u64(step->first_suspect, build);
            step->last_suspect = max_u64(step->last_suspect, build);
        }
    }
}

// Whether the newest build reveals a step.
static bool scan_newest(const struct scan *scan, struct step *step_out)
{
    const size_t count = min_u64(saturating_sub(scan->count, scan->start), SCAN_MAX_BUILDS);
    const size_t window_count =
        min_u64(min_u64(count, saturating_sub(scan->count, scan->last_step)), MAX_WINDOW_BUILDS);
    if (count < SCAN_MIN_BUILDS || window_count < (size_t)2 * MIN_SIDE_BUILDS)
        return false;
    struct history history;
    history_init(&history, scan->values + scan->count - count, count);
    struct window window;
    window_init(&window, &history, window_count);
    const struct split split = best_split(&window);
    const size_t index = scan->count - split.after_count;
    struct step step = {
        .index = index,
        .first_suspect = index,
        .last_suspect = index,
        .found_at = scan->count - 1,
        .before = value_of(&history, split.before),
        .after = value_of(&history, split.after),
    };
    if (!is_large(&history, &step, scan->unit) ||
        !is_strong(&history, &split, scan->is_sensitive) ||
        !is_persistent(&history, &window, &split, scan->is_sensitive))
        return false;
    widen_suspects(&history, &window, &split, &step);
    *step_out = step;
    return true;
}

bool scan_next(struct scan *scan, bool is_restart, struct step *step_out)
{
    if (is_restart)
        scan->start = scan->count;
    scan->count++;
    if (!scan_newest(scan, step_out))
        return false;
    scan->last_step = step_out->index;
    return true;
}
