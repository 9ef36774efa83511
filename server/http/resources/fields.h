// Checks the fields that users set on a stored file, whether they come from a form, a URL or JSON.
#pragma once
#include "server/http/core/settings.h"

#define error_bad_field(err, ...) error_set(err, ERROR_USAGE, "bad_field", __VA_ARGS__)

// Fails unless `value` is one line of UTF-8 within the limit for a field.
MUST_CHECK bool fields_check_text(const struct settings *settings, const char *name,
                                  struct span value, struct error *err);

// Adds a text field of a form or a URL to an object for fields_check(), and refuses an unknown one.
// An empty value is ignored, because browsers send those for blank inputs.
MUST_CHECK bool fields_add_from_form(const struct settings *settings, json_t *fields,
                                     const char *name, struct span value, struct error *err);

// The last part of a path as printable text, owned by the caller; NULL if there is none.
json_t *fields_clean_file_name(const char *path);

// Sets `file_name` to the last part of `path`, unless `fields` has one.
MUST_CHECK bool fields_add_file_name(json_t *fields, const char *path, struct error *err);

// `labels` must be an object of strings, or also of nulls with `allow_null`.
MUST_CHECK bool fields_check_labels(const struct settings *settings, json_t *labels,
                                    bool allow_null, struct error *err);

// Checks an object of fields, as stored_file.h describes it, for a file of this kind.
MUST_CHECK bool fields_check(const struct settings *settings, const struct file_kind *kind,
                             json_t *fields, struct error *err);

// Checks the `expected` object of a PATCH. Its values are only compared, so any value passes.
MUST_CHECK bool fields_check_expected(const struct file_kind *kind, json_t *expected,
                                      struct error *err);
