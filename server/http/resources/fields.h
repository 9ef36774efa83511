// Checks what users may say about a trace, whether it comes from a form, a URL or JSON.
#pragma once
#include "server/http/settings.h"

// Fails unless `value` is one line of UTF-8 within the limit for a field.
MUST_CHECK bool check_field_text(const struct settings *settings, const char *name,
                                 struct span value, struct error *err);

// Adds the form field `title`, `label`, `app`, `mapping` or `file_name` to an object of the kind
// that read_changes() takes. An empty one is passed over, as a browser sends those for blank
// inputs.
MUST_CHECK bool add_form_field(const struct settings *settings, json_t *fields, const char *name,
                               struct span value, struct error *err);

// The last part of a path as printable text, owned by the caller; NULL if there is none.
json_t *repaired_file_name(const char *path);

// Keeps that as `file_name`, unless `fields` has one.
MUST_CHECK bool add_file_name(json_t *fields, const char *path, struct error *err);

// `labels` must be an object of strings, or also of nulls with `allow_null`.
MUST_CHECK bool check_labels(const struct settings *settings, json_t *labels, bool allow_null,
                             struct error *err);

// Checks the object of a PATCH. `changes_out` borrows from it.
MUST_CHECK bool read_changes(const struct settings *settings, json_t *fields,
                             struct entry_changes *changes_out, struct error *err);
