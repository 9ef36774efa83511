// A comparison of benchmark results for programs, a terminal and a pull request. The rows follow
// its query's offset and limit.
#pragma once
#include "parser/base/writer.h"
#include "parser/compare/results_comparison.h"

void write_results_comparison_json(const struct results_comparison *comparison, struct writer *out);
void write_results_comparison_text(const struct results_comparison *comparison, struct writer *out);

// `public_url` is the server's address, for links to the explanations; or NULL for no links.
void write_results_comparison_markdown(const struct results_comparison *comparison,
                                       const char *public_url, struct writer *out);

// The format html, with all the rows that fit; see offline_page.h.
MUST_CHECK bool write_results_comparison_html(const struct results_comparison *comparison,
                                              struct writer *out, struct error *err);
