// A comparison as a page: its JSON with every row, and the whole flame graph of each side.
#include "parser/write/comparison_reports.h"
#include "parser/write/offline_page.h"
#include "parser/write/results_reports.h"

static bool put_traces(struct json *json, size_t max_rows, const void *context, struct error *err)
{
    struct comparison comparison = *(const struct comparison *)context;
    struct query query = *comparison.query;
    query.limit = max_rows;
    comparison.query = &query;
    json_key(json, "comparison");
    if (!write_comparison_json(&comparison, NO_FLAME, json->out, err))
        return false;
    json_open(json, "flames", '{');
    for (enum side side = 0; side < SIDE_COUNT; side++)
        if (!json_put_compared_flame(json, side_names[side], &comparison, side, max_rows, err))
            return false;
    json_close(json, '}');
    return true;
}

static void free_rankings(struct comparison *comparison)
{
    rankings_deinit(&comparison->rankings);
}

bool write_comparison_html(const struct comparison *comparison, struct writer *out,
                           struct error *err)
{
    // The page sorts and searches by itself. If rows have to go, the causes stay.
    struct query query = *comparison->query;
    query.order = ORDER_RELEVANCE;
    query.search = query.locate = NULL;
    query.offset = 0;
    CLEANUP(free_rankings) struct comparison ranked = *comparison;
    ranked.query = &query;
    ranked.page_query = NULL;
    if (!rankings_init(&ranked.rankings, &ranked.changes, &ranked.causes, &query, err))
        return false;
    const size_t path_count = ranked.runs->merge.paths.count;
    const size_t row_counts[] = {ranked.rankings.all.count, path_count, path_count};
    return write_offline_page(
        &query, (struct page_data){put_traces, &ranked, row_counts, COUNT_OF(row_counts)}, out,
        err);
}

static bool put_results(struct json *json, size_t max_rows, const void *context, struct error *err)
{
    (void)err;
    struct results_comparison comparison = *(const struct results_comparison *)context;
    struct query query = *comparison.query;
    query.offset = 0;
    query.limit = max_rows;
    comparison.query = &query;
    json_key(json, "results");
    write_results_comparison_json(&comparison, json->out);
    return true;
}

bool write_results_comparison_html(const struct results_comparison *comparison, struct writer *out,
                                   struct error *err)
{
    return write_offline_page(
        comparison->query, (struct page_data){put_results, comparison, &comparison->rows.count, 1},
        out, err);
}
