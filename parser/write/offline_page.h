// The format html: a page that holds its own data, within a size. static/offline reads the data.
#pragma once
#include "parser/query/query.h"
#include "parser/write/json.h"

#define HTML_TYPE "text/html; charset=utf-8"

// What a page's data is made of.
struct page_data {
    // Puts members into the open object. No flame graph or table may have more than `max_rows`
    // call paths or methods. It is called again with fewer for as long as the page is too large.
    bool (*put)(struct json *json, size_t max_rows, const void *context, struct error *err);
    const void *context;
    const size_t *row_counts; // Of each flame graph or table that has to share the size.
    size_t list_count;
};

// Writes the query's `page_code`, and then the data, gzipped and in base64, where no name can be
// taken for markup. Fails with ERROR_TOO_LARGE if not even a few rows fit into `max_page_bytes`.
MUST_CHECK bool write_offline_page(const struct query *query, struct page_data data,
                                   struct writer *out, struct error *err);
