// A comparison for programs, a terminal and a pull request. The lists follow its query's offset and
// limit.
#pragma once
#include "parser/write/comparison_warnings.h"
#include "parser/write/json.h"

#define NO_FLAME SIDE_COUNT

// Unless `flame_widths` is NO_FLAME, the reply has a flame graph as wide as that side's times.
MUST_CHECK bool write_comparison_json(const struct comparison *comparison, enum side flame_widths,
                                      struct writer *out, struct error *err);
void write_comparison_text(const struct comparison *comparison, struct writer *out);
void write_comparison_markdown(const struct comparison *comparison, struct writer *out);

// The format html, with all the rows that fit; see offline_page.h.
MUST_CHECK bool write_comparison_html(const struct comparison *comparison, struct writer *out,
                                      struct error *err);

// With a `max_paths` of 0 it is the query's view, and else as json_put_heaviest_flame() gives it.
MUST_CHECK bool json_put_compared_flame(struct json *json, const char *key,
                                        const struct comparison *comparison, enum side widths,
                                        size_t max_paths, struct error *err);

// The parts that a comparison of benchmark results has too.
void write_comparison_causes(const struct comparison *comparison, const struct causes *causes,
                             bool is_markdown, struct writer *out);
void json_put_causes(struct json *json, const char *key, const struct comparison *comparison,
                     const struct causes *causes);
void json_put_comparison_warnings(struct json *json, const struct comparison_warnings *warnings);
void json_put_gate(struct json *json, const struct gate *gate);
