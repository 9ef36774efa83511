#include "parser/compare/explanation.h"

#include "parser/results/metric_names.h"

void explanation_init(struct explanation *explanation, const struct metric_change *change,
                      bool is_profiled, const struct query *query)
{
    static const char *all_threads[] = {"all"};
    *explanation = (struct explanation){change->key, is_profiled, .query = *query};
    explanation->query.search = NULL;
    explanation->query.order = ORDER_RELEVANCE;
    explanation->chose_all_threads =
        !query->threads.count && metric_is_of_microbenchmark(change->key.name);
    if (explanation->chose_all_threads)
        explanation->query.threads = (text_list){all_threads, 1, 1};
}

void explanation_deinit(struct explanation *explanation)
{
    comparison_deinit(&explanation->comparison);
    runs_deinit(&explanation->runs);
    free(explanation->page_query);
}

bool explanation_is_of(const struct explanation *explanation, const char *device,
                       const char *benchmark)
{
    return strcmp(explanation->key.device, device) == 0 &&
           strcmp(explanation->key.benchmark, benchmark) == 0;
}

static struct causes largest_increases(const struct changes *changes)
{
    const struct causes largest = causes_find_largest(changes);
    struct causes increases = {0};
    for (const struct cause *at = largest.items; at < largest.items + largest.count; at++)
        if (change_difference(&changes->methods[at->method].of[at->measure]) > 0)
            increases.items[increases.count++] = *at;
    return increases;
}

bool explanation_finish(struct explanation *explanation, bool were_added, struct error *err)
{
    struct comparison *comparison = &explanation->comparison;
    explanation->is_compared = true;
    if (were_added && comparison_init(comparison, &explanation->runs, &explanation->query, err)) {
        if (!comparison->causes.count)
            comparison->largest_changes = largest_increases(&comparison->changes);
        return true;
    }
    explanation->failure = *err;
    return err->kind == ERROR_NO_MATCH || err->kind == ERROR_NOT_FOUND ||
           err->kind == ERROR_UNSUPPORTED || err->kind == ERROR_DAMAGED ||
           err->kind == ERROR_TOO_LARGE;
}
