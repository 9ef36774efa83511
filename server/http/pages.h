// Answers with the files that are compiled into the program.
#pragma once
#include "server/http/request.h"

// The texts may be NULL.
struct page {
    const char *name; // Of its file in templates/, without ".html".
    const char *title;
    const char *message;
};

// Fills each {{placeholder}} of the template with escaped text.
MUST_CHECK bool reply_page(struct request *request, unsigned status, const struct page *page,
                           struct error *err);

// `folder` and `name` together are an asset's path. Answers 304 if the client has the file.
MUST_CHECK bool reply_asset(struct request *request, const char *folder, const char *name,
                            struct error *err);
