// Which traces "merged" stands for: those that pass a filter, or those of a list.
#pragma once
#include "server/http/core/request.h"
#include "server/store/catalog/set_members.h"

#define MERGED_ID "merged"

// All zeros is an empty one. It borrows its texts.
struct set_choice {
    struct file_filter filter;
    const char *since; // As written, so "7d" moves with the day. Both may be NULL.
    const char *until;
    content_id_list ids; // Once finished: sorted and distinct.

    // Set by set_choice_finish(). The choice as the query of a URL, which is equal for equal
    // choices in any order. Links are signed over it, so its form must not change.
    char *url_query;
};

static inline bool request_is_for_merged(const struct request *request)
{
    return span_equals(request->path_argument, MERGED_ID);
}

// From the parameters label, q, since, until and trace. Call set_choice_deinit() even if this
// fails.
MUST_CHECK bool set_choice_init(struct set_choice *choice, const struct request *request,
                                struct error *err);
void set_choice_deinit(struct set_choice *choice);

// For a choice that is filled by other means. `text` has ids between commas.
MUST_CHECK bool set_choice_add_ids(struct set_choice *choice, const char *text, struct error *err);
MUST_CHECK bool set_choice_finish(struct set_choice *choice, struct error *err);

struct set_title {
    char text[200];
};

// Such as "Merged: version=4.2, since 7d".
struct set_title set_choice_title(const struct set_choice *choice);
