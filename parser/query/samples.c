#include "parser/query/samples.h"

#include "parser/base/units.h"

#define USUAL_INTERVAL_NS (100 * NS_PER_US)

// A short instrumented trace is sampled more finely, until it has about this many samples.
enum { ENOUGH_SAMPLES = 10000 };

// The smallest of 1, 2, 5, 10, 20 … that is at least `value`.
static uint64_t round_up_nicely(uint64_t value)
{
    for (uint64_t unit = 1;; unit *= 10)
        if (value <= 5 * unit)
            return value <= unit ? unit : value <= 2 * unit ? 2 * unit : 5 * unit;
}

struct sampling sampling_choose(const struct selection *selection)
{
    const struct query *query = selection->query;
    double covered_ns = 0;
    uint64_t gap_count = 0;
    for (size_t i = 0; i < selection->threads.count; i++) {
        const struct index_thread *thread = selection_thread(selection, i);
        uint64_t recorded_ns = saturating_sub(min_u64(query->to_ns, thread->end_ns),
                                              max_u64(query->from_ns, thread->start_ns));
        covered_ns += selection->clock == CLOCK_CPU && !selection_is_on_axis(selection)
                          ? (double)min_u64(recorded_ns, thread->end_cpu_ns)
                          : (double)(recorded_ns + selection_counted_tail_ns(selection, thread));
        gap_count += thread->gap_count;
    }

    struct sampling sampling = {.interval_ns = query->interval_ns ? query->interval_ns
                                                                  : selection->interval_ns};
    if (!sampling.interval_ns) {
        uint64_t fine_ns = round_up_nicely((uint64_t)(covered_ns / ENOUGH_SAMPLES / 2));
        sampling.interval_ns =
            min_u64(max_u64(fine_ns, selection->index->metadata.tick_ns), USUAL_INTERVAL_NS);
    } else if (!query->interval_ns && selection_is_on_axis(selection)) {
        sampling.follows_sampler =
            covered_ns / (double)sampling.interval_ns + (double)gap_count <= MAX_SAMPLES;
    }
    // Each thread can have one sample more than its time gives.
    double budget =
        (double)MAX_SAMPLES - (double)min_u64(selection->threads.count, MAX_SAMPLES / 2);
    if (!query->interval_ns && covered_ns / (double)sampling.interval_ns > budget)
        sampling.interval_ns = ((uint64_t)(covered_ns / budget) / NS_PER_US + 1) * NS_PER_US;
    double count = covered_ns / (double)sampling.interval_ns;
    sampling.sample_count = count < 1e18 ? (uint64_t)count : UINT64_C(1000000000000000000);
    return sampling;
}

void sample_walk_init(struct sample_walk *walk, const struct selection *selection,
                      const struct index_thread *thread, struct sampling sampling)
{
    span_walk_init(&walk->spans, selection, thread);
    walk->sampling = sampling;
    walk->span = (struct stack_span){0};
    walk->step_ns = sampling.interval_ns;
    walk->span_weight_ns = walk->due_ns = walk->samples_left = 0;
    walk->cpu_before_ns = walk->cpu_assigned_ns = 0;
}

static bool next_span(struct sample_walk *walk)
{
    walk->cpu_before_ns += walk->span.cpu_ns;
    walk->due_ns -= min_u64(walk->due_ns, walk->span_weight_ns);
    const struct selection *selection = walk->spans.selection;
    if (walk->span.end_ns && !walk->sampling.follows_sampler && selection_is_on_axis(selection)) {
        struct times skipped = span_walk_skip(&walk->spans, walk->span.end_ns + walk->due_ns);
        walk->due_ns -= skipped.wall_ns;
        walk->cpu_before_ns += skipped.cpu_ns;
    }
    if (!span_walk_next(&walk->spans, &walk->span))
        return false;
    uint64_t length_ns = walk->span.end_ns - walk->span.start_ns;
    walk->span_weight_ns = span_weight_ns(selection, &walk->span);
    if (walk->sampling.follows_sampler) {
        uint64_t interval_ns = walk->sampling.interval_ns;
        walk->samples_left =
            length_ns < 2 * interval_ns ? 1 : (length_ns + interval_ns / 2) / interval_ns;
        walk->step_ns = length_ns / walk->samples_left;
        walk->due_ns = 0;
    }
    return true;
}

// Takes as many of the current span's samples as are due and fit, and returns how many.
static size_t take_from_span(struct sample_walk *walk, struct sample *samples_out, size_t max)
{
    const struct stack_span span = walk->span;
    const uint64_t length_ns = span.end_ns - span.start_ns;
    const uint64_t weight_ns = walk->span_weight_ns;
    if (walk->sampling.follows_sampler)
        max = min_u64(max, walk->samples_left);
    uint64_t due_ns = walk->due_ns;
    uint64_t assigned_ns = walk->cpu_assigned_ns;
    size_t count = 0;
    for (; count < max && due_ns < weight_ns; count++, due_ns += walk->step_ns) {
        uint64_t offset_ns =
            length_ns == weight_ns ? due_ns : scale_u64(due_ns, length_ns, weight_ns);
        uint64_t cpu_ns =
            walk->cpu_before_ns + (span.cpu_ns ? scale_u64(span.cpu_ns, due_ns, weight_ns) : 0);
        samples_out[count] =
            (struct sample){span.node, span.start_ns + offset_ns, cpu_ns - assigned_ns};
        assigned_ns = cpu_ns;
    }
    walk->due_ns = due_ns;
    walk->cpu_assigned_ns = assigned_ns;
    walk->samples_left -= walk->sampling.follows_sampler ? count : 0;
    return count;
}

size_t sample_walk_take(struct sample_walk *walk, struct sample *samples_out, size_t max)
{
    size_t count = take_from_span(walk, samples_out, max);
    while (count < max && next_span(walk))
        count += take_from_span(walk, samples_out + count, max - count);
    return count;
}
