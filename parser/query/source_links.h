// Links from methods to their source files, by the operator's template for each package.
#pragma once
#include "parser/base/url_template.h"

struct frame;

// What a template may hold. It ends with NULL.
extern const char *const source_link_placeholders[];

// It borrows everything.
struct source_links {
    const url_template_list *templates; // NULL if there are none.
    const char *commit;                 // NULL if it is not known, which links to HEAD.
};

// The caller frees `*url_out`. It is NULL if the method's file is not known, or no template
// applies. The template of the longest package wins. One without a package applies only to the
// app's code.
MUST_CHECK bool source_link_create(struct source_links links, const struct frame *frame,
                                   char **url_out, struct error *err);
