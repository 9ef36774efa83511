// How often the scan finds a step, and how often it reports one that is not there, on simulated
// builds. With STEP_SEED set, the figures are printed, for that seed.
#include "parser/base/random.h"
#include "parser/base/statistics.h"
#include "parser/findings/measurements.h"
#include "parser/trends/scan.h"
#include "tests/unit/support/test.h"

#include <math.h>
#include <stdio.h>

enum { QUIET_SERIES = 100, QUIET_BUILDS = 1000, TRIALS = 1000, STEP_AT = 60, PATIENCE = 30 };

// A device that runs one benchmark.
struct device {
    uint64_t *seed;
    bool is_rough;
    size_t run_count;
    double run_noise;
    double build_noise;
    double drift;
    size_t spell_builds; // That are left of a slow spell.
    double spell_factor;
};

static double uniform(uint64_t *seed, double least, double most)
{
    return least + (most - least) * random_fraction(seed);
}

static struct device new_device(uint64_t *seed, bool is_rough)
{
    struct device device = {seed, is_rough, .run_count = 5 + random_below(seed, 6)};
    device.run_noise = uniform(seed, 0.03, 0.05);
    device.build_noise = uniform(seed, 0.01, 0.02);
    return device;
}

// On a rough device, noise lingers from build to build, and 2% of builds begin a slow spell.
static double roughness(struct device *device)
{
    device->drift = 0.7 * device->drift +
                    sqrt(1 - 0.7 * 0.7) * device->build_noise * random_normal(device->seed);
    if (!device->spell_builds && random_below(device->seed, 50) == 0) {
        device->spell_builds = 1 + random_below(device->seed, 2);
        device->spell_factor = uniform(device->seed, 1.1, 1.5);
    }
    if (!device->spell_builds)
        return exp(device->drift);
    device->spell_builds--;
    return exp(device->drift) * device->spell_factor;
}

static double run_build(struct device *device, double level)
{
    level *= exp(device->build_noise * random_normal(device->seed));
    level *= device->is_rough ? roughness(device) : 1;
    double runs[10];
    for (size_t i = 0; i < device->run_count; i++) {
        runs[i] = level * exp(device->run_noise * random_normal(device->seed));
        if (random_below(device->seed, 100) < 3)
            runs[i] *= uniform(device->seed, 1.1, 1.5);
    }
    return scan_build_value(runs, device->run_count);
}

// Subtracting `offset` from every value makes a metric that reaches zero or below.
struct setting {
    bool is_sensitive;
    double offset;
};

static uint64_t first_seed(void)
{
    const char *text = getenv("STEP_SEED");
    return text ? strtoull(text, NULL, 10) : 17;
}

// Slowdowns reported for each 1,000 builds.
static double false_alarms(struct setting setting, bool is_rough)
{
    uint64_t seed = first_seed();
    size_t alarms = 0;
    for (size_t series = 0; series < QUIET_SERIES; series++) {
        struct device device = new_device(&seed, is_rough);
        double values[QUIET_BUILDS];
        struct scan scan = {values, .unit = "ms", .is_sensitive = setting.is_sensitive};
        for (size_t i = 0; i < QUIET_BUILDS; i++) {
            struct step step;
            values[i] = run_build(&device, 300) - setting.offset;
            alarms += scan_next(&scan, false, &step) && step.after > step.before;
        }
    }
    const double rate = (double)alarms / QUIET_SERIES;
    if (getenv("STEP_SEED"))
        printf("%s, sensitive %d, offset %g: %.2f false alarms\n", is_rough ? "rough" : "calm",
               setting.is_sensitive, setting.offset, rate);
    return rate;
}

// All but `found` are of the steps that were found.
struct detection {
    double found;
    double median_delay; // In further builds.
    double exact;
    double suspected;
};

// The builds before the step are not judged: false_alarms() covers those.
static bool try_step(struct setting setting, double factor, uint64_t *seed, struct step *step_out)
{
    struct device device = new_device(seed, false);
    double values[STEP_AT + PATIENCE];
    struct scan scan = {values, STEP_AT, .unit = "ms", .is_sensitive = setting.is_sensitive};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        values[i] = run_build(&device, i < STEP_AT ? 300 : 300 * factor) - setting.offset;
        if (i >= STEP_AT && scan_next(&scan, false, step_out) && step_out->after > step_out->before)
            return true;
    }
    return false;
}

static struct detection detect(struct setting setting, unsigned percent)
{
    uint64_t seed = first_seed() * 1000 + percent;
    double delays[TRIALS] = {0};
    size_t found = 0;
    double exact = 0;
    double suspected = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        struct step step;
        if (!try_step(setting, 1 + percent / 100.0, &seed, &step))
            continue;
        delays[found++] = (double)(step.found_at - STEP_AT);
        exact += step.index == STEP_AT;
        suspected += step.first_suspect <= STEP_AT && STEP_AT <= step.last_suspect;
    }
    ck_assert(found);
    const struct detection result = {(double)found / TRIALS, percentile_of(delays, found, 50),
                                     exact / (double)found, suspected / (double)found};
    if (getenv("STEP_SEED"))
        printf("%u%%, sensitive %d, offset %g: found %.3f, delay %g, exact %.3f, suspected %.3f\n",
               percent, setting.is_sensitive, setting.offset, result.found, result.median_delay,
               result.exact, result.suspected);
    return result;
}

// A time, and one that scatters about zero.
static const struct setting settings[] = {{.offset = 0}, {.offset = 300}};

LOOP_TEST(false_alarms_are_rare_on_a_calm_device, COUNT_OF(settings))
{
    ck_assert_double_le(false_alarms(settings[_i], false), 0.05);
}

LOOP_TEST(false_alarms_are_few_on_a_rough_device, COUNT_OF(settings))
{
    ck_assert_double_le(false_alarms(settings[_i], true), 0.7);
}

LOOP_TEST(most_steps_of_five_percent_are_found, COUNT_OF(settings))
{
    const struct detection result = detect(settings[_i], 5);
    ck_assert_double_ge(result.found, 0.75);
    ck_assert_double_ge(result.suspected, 0.95);
}

LOOP_TEST(a_step_of_ten_percent_is_found_soon_and_named, COUNT_OF(settings))
{
    const struct detection result = detect(settings[_i], 10);
    ck_assert_double_ge(result.found, 0.99);
    ck_assert_double_le(result.median_delay, 3);
    ck_assert_double_ge(result.exact, 0.88);
    ck_assert_double_ge(result.suspected, 0.95);
}

TEST(the_sensitive_setting_finds_smaller_steps)
{
    const struct setting sensitive = {.is_sensitive = true};
    ck_assert_double_gt(detect(sensitive, 3).found, 2 * detect(settings[0], 3).found);
    ck_assert_double_ge(detect(sensitive, 5).found, 0.95);
    ck_assert_double_le(detect(sensitive, 10).median_delay, 2);
    ck_assert_double_le(false_alarms(sensitive, false), 0.1);
    ck_assert_double_le(false_alarms(sensitive, true), 3);
}
