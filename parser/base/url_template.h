// Addresses that the operator sets for each package or project, with placeholders such as {commit}.
#pragma once
#include "parser/base/parameter.h"

// Written "[SCOPE=]URL". It borrows its text from the argument.
struct url_template {
    struct span scope; // Empty for the template that applies where no other does.
    struct span url;
};

typedef ARRAY(struct url_template) url_template_list;

// For a `store` function. A value may list several templates with spaces between them, because an
// environment variable cannot be repeated. Each must be an http or https address whose placeholders
// are among `names`, which ends with NULL. Errors do not quote the address, which may be a secret.
MUST_CHECK bool url_templates_store(const struct argument *argument, const char *const *names,
                                    url_template_list *templates, struct error *err);

// The template of exactly this scope, or else the one without a scope, or else NULL.
const struct url_template *url_templates_find(const url_template_list *templates,
                                              struct span scope);

struct url_field {
    const char *name; // Without its braces. NULL ends a list.
    struct span value;
    char separator; // If not 0, the value is a path, and this character stands for its slashes.
};

// Fills in the percent-encoded values. The caller frees `*url_out`. It is NULL if the template uses
// a value that would lead out of its folder, such as "..".
MUST_CHECK bool url_template_fill(const struct url_template *template,
                                  const struct url_field *fields, char **url_out,
                                  struct error *err);
