// Answers with the pages of templates/.
#pragma once
#include "server/http/request.h"

// The texts may be NULL.
struct page {
    const char *name; // Of its file in templates/, without ".html".
    const char *title;
    const char *message;
};

// Fills each {{placeholder}} of the template with escaped text, and {{head}} with head.html.
MUST_CHECK bool reply_page(struct request *request, unsigned status, const struct page *page,
                           struct error *err);
