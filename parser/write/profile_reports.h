// Everything that can be written about a compilation profile. The caller finishes `out`.
#pragma once
#include "parser/profile/warnings.h"
#include "parser/write/json.h"

// The output of `profile show`. `app` is the code inside the same file; its DEX files are listed.
void write_summary_json(const struct profile_file *file, const struct app *app, struct writer *out);
void write_summary_text(const struct profile_file *file, const struct app *app, struct writer *out);

// Every method, class and inline cache.
void write_listing_json(const struct listing *listing, struct writer *out);

// A line for each method and class of a named listing.
MUST_CHECK bool write_listing_rules(const struct listing *listing, bool with_original_names,
                                    struct writer *out, struct error *err);

// Both cut their lists to the query's limit.
void write_coverage_json(const struct coverage *coverage, struct writer *out);
void write_coverage_text(const struct coverage *coverage, struct writer *out);

// The names of all covered and missing methods, which the viewer uses to colour its charts.
void write_coverage_frames(const struct coverage *coverage, struct writer *out);

// A rule for each missing method, fit to be appended to a text profile.
MUST_CHECK bool write_missing_rules(const struct coverage *coverage, struct writer *out,
                                    struct error *err);

void json_put_profile_warnings(struct json *json, struct warning_list warnings);
