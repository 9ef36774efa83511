#include "tests/fuzz/comparison.h"

#include "parser/compare/run_selection.h"
#include "parser/write/comparison_reports.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/reports.h"
#include "tests/fuzz/traces.h"

enum { RUN_COUNT = 12, CHOICE_BYTES = RUN_COUNT + 1, RANGE_STEPS = 15 };

// The base gets early ends and the head late ones, so that the head has regressed.
void save_comparison_seeds(void)
{
    CLEANUP(writer_deinit) struct writer trace = {0};
    write_seed_trace(&trace);
    struct error err;
    require(array_reserve(&trace.memory, CHOICE_BYTES, &err), &err);
    uint8_t *choices = (uint8_t *)trace.memory.items + trace.memory.count;
    for (size_t i = 0; i < RUN_COUNT; i++)
        choices[i] = (uint8_t)(i < RUN_COUNT / 2 ? 3 + i % 2 : 13 + i % 2);
    for (size_t i = 0; i < seed_query_count; i++) {
        choices[RUN_COUNT] = (uint8_t)(i << 4 | RUN_COUNT / 2);
        save_seed(trace.memory.items, trace.memory.count + CHOICE_BYTES);
    }
}

// Each run is a range of the trace, whose ends are the two halves of its byte.
static bool add_runs(struct runs *runs, const struct index *index, const uint8_t *choices,
                     struct error *err)
{
    CLEANUP(free_pointer)
    char *text = strdup(seed_queries[(choices[RUN_COUNT] >> 4) % seed_query_count]);
    CLEANUP(query_deinit) struct query query;
    query_init(&query);
    set_query_lines(&query, text);
    const uint64_t step_ns = index->metadata.duration_ns / RANGE_STEPS + 1;
    const size_t base_count = max_u64((choices[RUN_COUNT] & 15U) % RUN_COUNT, 1);
    if (!runs_init(runs, (struct run_choice){.count = base_count},
                   (struct run_choice){.count = RUN_COUNT - base_count}, err))
        return false;
    for (size_t i = RUN_COUNT; i--;) {
        query.from_ns = step_ns * (choices[i] >> 4);
        query.to_ns = query.from_ns + step_ns * (choices[i] & 15U);
        if (!runs_add_trace(runs, i < base_count ? SIDE_BASE : SIDE_HEAD,
                            (struct run_name){.title = "run"}, index, &query, err))
            return false;
    }
    return true;
}

static void write_reports(const struct runs *runs)
{
    const struct writer_options options = {.fd = -1};
    struct error err;
    CLEANUP(query_deinit) struct query query;
    query_init(&query);
    query.order = ORDER_RELEVANCE;
    query.limit = 0;
    query.gate = (struct gate){.alpha = 0.025}; // Without floors, so that small traces regress too.
    CLEANUP(comparison_deinit) struct comparison comparison = {0};
    CLEANUP(writer_deinit) struct writer json = {0};
    CLEANUP(writer_deinit) struct writer text = {0};
    require(comparison_init(&comparison, runs, &query, &err) && writer_init(&json, options, &err) &&
                write_comparison_json(&comparison, SIDE_HEAD, &json, &err) &&
                writer_finish(&json, &err) && writer_init(&text, options, &err),
            &err);
    require_json("compare", &json);
    write_comparison_text(&comparison, &text);
    write_comparison_markdown(&comparison, &text);
}

void run_comparison(const uint8_t *bytes, size_t size)
{
    if (size <= CHOICE_BYTES)
        return;
    size -= CHOICE_BYTES;
    struct index *index = index_of(input_from_memory(&(struct memory_file){bytes, size}));
    if (!index)
        return;
    struct error err = {0};
    CLEANUP(runs_deinit) struct runs runs = {0};
    bool were_added = add_runs(&runs, index, bytes + size, &err);
    index_close(index);
    require_clear_refusal(were_added, &err);
    if (were_added)
        write_reports(&runs);
}
