// Answers with the pages of templates/.
#pragma once
#include "server/http/core/request.h"

// The texts may be NULL.
struct page {
    const char *name; // Of its file in templates/, without ".html".
    const char *title;
    const char *message;
};

// Puts the template into layout.html, in place of {{page}}. Fills {{static/FILE}} with the address
// of that file's bundle, and any other {{placeholder}} with escaped text.
MUST_CHECK bool reply_page(struct request *request, unsigned status, const struct page *page,
                           struct error *err);
