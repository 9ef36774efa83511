#include "parser/model/mode.h"

#include "parser/base/numbers.h"
#include "parser/base/units.h"

#include <stdio.h>

static size_t bucket_of(uint64_t gap)
{
    if (gap < 1 << GAP_BUCKET_BITS)
        return gap;
    unsigned shift = (unsigned)(63 - __builtin_clzll(gap)) - GAP_BUCKET_BITS;
    return ((size_t)shift << GAP_BUCKET_BITS) + (gap >> shift);
}

void mode_signs_add(struct mode_signs *signs, const struct record *record,
                    const struct stack_step *steps, size_t count, bool began_with_enter)
{
    bool after_enter = began_with_enter;
    signs->examined_records += count;
    for (size_t i = 1; i <= count; i++, record++) {
        struct ticks gaps = record_take_gaps(&record);
        bool same_time = !(gaps.wall | gaps.cpu);
        signs->same_time_records += same_time;
        signs->instant_calls += same_time & after_enter & (steps[i].level < steps[i - 1].level);
        after_enter = steps[i].level > steps[i - 1].level;
        struct gap_bucket *bucket = &signs->gaps[bucket_of(gaps.wall)];
        bucket->count += gaps.wall != 0;
        bucket->sum += gaps.wall;
        signs->gap_count += gaps.wall != 0;
    }
}

bool is_sampler_thread_name(const char *name)
{
    return strcmp(name, "Sampling Profiler") == 0 || strcmp(name, "Sampling Thread") == 0;
}

// The bucket that holds the gap of this rank, counted from 0. There must be such a gap.
static size_t bucket_at_rank(const struct mode_signs *signs, uint64_t rank)
{
    size_t bucket = 0;
    while (rank >= signs->gaps[bucket].count)
        rank -= signs->gaps[bucket++].count;
    return bucket;
}

static uint64_t gap_at_rank(const struct mode_signs *signs, uint64_t rank)
{
    const struct gap_bucket *bucket = &signs->gaps[bucket_at_rank(signs, rank)];
    return bucket->sum / bucket->count;
}

// A thread whose stack did not change is skipped, so gaps are near whole multiples of the period.
// The period is taken as the middle of the most crowded two-thirds of an octave that starts at or
// below the median gap.
static uint64_t estimate_period(const struct mode_signs *signs)
{
    enum { WINDOW_BUCKETS = (2 << GAP_BUCKET_BITS) / 3 };
    uint64_t median_rank = signs->gap_count / 2;
    uint64_t best_count = 0;
    uint64_t best_rank = 0;
    for (size_t first = 0, rank = 0; rank <= median_rank; rank += signs->gaps[first++].count) {
        uint64_t count = 0;
        for (size_t i = first; i < first + WINDOW_BUCKETS && i < GAP_BUCKETS; i++)
            count += signs->gaps[i].count;
        if (count > best_count) {
            best_count = count;
            best_rank = rank + count / 2;
        }
    }
    return gap_at_rank(signs, min_u64(best_rank, median_rank));
}

static uint64_t keep_three_digits(uint64_t value)
{
    uint64_t unit = 1;
    while (value / unit >= 1000)
        unit *= 10;
    return (value + unit / 2) / unit * unit;
}

static bool cite_proof(struct mode_verdict *verdict, uint64_t count, const char *one,
                       const char *many)
{
    if (count)
        (void)snprintf(verdict->evidence, sizeof verdict->evidence,
                       "%s %s, which a sampler never writes", format_count(count).text,
                       count == 1 ? one : many);
    return count > 0;
}

static bool has_proof_of_instrumenting(const struct mode_signs *signs, bool has_wall,
                                       struct mode_verdict *verdict)
{
    // On the CPU clock alone, two samples of a waiting thread can have the same time.
    uint64_t instant_calls = has_wall || !signs->has_sampler_thread ? signs->instant_calls : 0;
    return cite_proof(verdict, signs->unwinds, "call ends by an exception",
                      "calls end by an exception") ||
           cite_proof(verdict, signs->exits_on_empty_stack, "exit comes on an empty stack",
                      "exits come on an empty stack") ||
           cite_proof(verdict, instant_calls != 0, "call or more ends at the time it began", "");
}

// In real sampled traces, 86% or more of the records share their time with the one before; in most
// instrumented ones, 30% or less. A share in between counts only if the trace has enough gaps to
// judge by.
static bool shares_times_like_a_sampler(const struct mode_signs *signs, unsigned shared_percent)
{
    enum { PLAINLY_SHARED = 80, OFTEN_SHARED = 45, MANY_GAPS = 20 };
    return shared_percent >= (signs->gap_count >= MANY_GAPS ? OFTEN_SHARED : PLAINLY_SHARED);
}

// Where stacks change by one frame at a time, few records share a time, but the gaps still fall on
// whole multiples of the period. A slow instrumented device also has gaps of about one size, so
// several multiples must occur, with few gaps between them. Only the first few multiples are
// tested, since the sampler's jitter blurs the higher ones.
static bool has_gaps_at_multiples(const struct mode_signs *signs)
{
    enum { MULTIPLES = 4, ENOUGH_GAPS = 50, ENOUGH_AT_A_MULTIPLE = 5 };
    uint64_t period = estimate_period(signs);
    uint64_t at_multiple[MULTIPLES + 1] = {0};
    uint64_t near_count = 0;
    uint64_t stray_count = 0;
    for (const struct gap_bucket *bucket = signs->gaps; bucket < signs->gaps + GAP_BUCKETS;
         bucket++) {
        uint64_t gap = bucket->count ? bucket->sum / bucket->count : 0;
        uint64_t multiple = (gap + period / 2) / period;
        if (multiple > MULTIPLES)
            break;
        uint64_t error = max_u64(gap, multiple * period) - min_u64(gap, multiple * period);
        bool is_near = multiple && error <= period / 5;
        at_multiple[multiple] += is_near ? bucket->count : 0;
        *(is_near ? &near_count : &stray_count) += bucket->count;
    }
    return near_count >= ENOUGH_GAPS && stray_count <= near_count / 9 &&
           min_u64(at_multiple[2], at_multiple[3]) >= ENOUGH_AT_A_MULTIPLE;
}

enum sampling_sign { SIGN_NONE, SIGN_SHARED_TIMES, SIGN_MULTIPLES };

static enum sampling_sign find_sampling_sign(const struct mode_signs *signs,
                                             unsigned shared_percent, uint32_t tick_ns)
{
    if (signs->gap_count && signs->has_sampler_thread && shared_percent > 0)
        return SIGN_SHARED_TIMES;
    if (signs->gap_count &&
        gap_at_rank(signs, signs->gap_count / 10) * tick_ns < FASTEST_SAMPLER_NS)
        return SIGN_NONE;
    if (shares_times_like_a_sampler(signs, shared_percent))
        return SIGN_SHARED_TIMES;
    return signs->gap_count && has_gaps_at_multiples(signs) ? SIGN_MULTIPLES : SIGN_NONE;
}

struct mode_verdict mode_detect(const struct mode_signs *signs, uint32_t tick_ns, bool has_wall)
{
    if (!signs->examined_records)
        return (struct mode_verdict){MODE_UNKNOWN, 0, "no thread has two records"};
    struct mode_verdict verdict = {.mode = MODE_INSTRUMENTED};
    if (has_proof_of_instrumenting(signs, has_wall, &verdict))
        return verdict;

    unsigned shared_percent =
        (unsigned)scale_u64(signs->same_time_records, 100, signs->examined_records);
    enum sampling_sign sign = find_sampling_sign(signs, shared_percent, tick_ns);
    if (sign != SIGN_NONE) {
        verdict.mode = MODE_SAMPLED;
        verdict.interval_ns =
            signs->gap_count ? keep_three_digits(estimate_period(signs) * tick_ns) : 0;
    }
    (void)snprintf(verdict.evidence, sizeof verdict.evidence,
                   "%u%% of records share their time with the one before, and %s%s%s%s",
                   shared_percent,
                   signs->gap_count ? "the smallest gap is about " : "there is no gap",
                   signs->gap_count ? format_duration(gap_at_rank(signs, 0) * tick_ns).text : "",
                   sign == SIGN_MULTIPLES ? "; the gaps are whole multiples of one period" : "",
                   signs->has_sampler_thread ? "; the sampler's thread is listed" : "");
    return verdict;
}

struct mode_verdict mode_of_stack_samples(const struct mode_signs *signs, uint64_t interval_ns)
{
    if (!interval_ns && signs->gap_count)
        interval_ns = estimate_period(signs);
    return (struct mode_verdict){MODE_SAMPLED, keep_three_digits(interval_ns),
                                 "the file holds samples of whole stacks"};
}
