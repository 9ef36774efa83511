// The signed links that have been made and not ended. catalog.h has the rules for these functions.
#pragma once
#include "server/store/catalog/catalog.h"

enum { LINK_ID_DIGITS = 16 };

// Borrows everything.
struct stored_link {
    const char *id;
    const char *trace; // The id of the trace with which the link ends, or NULL.
    uint64_t created_at_ms;
    uint64_t expires_at_s; // 0 for never.
    json_t *details;       // An object that says what the link shows, and where.
};

// Also forgets the links that have expired.
MUST_CHECK bool catalog_add_link(struct database *catalog, const struct stored_link *link,
                                 struct error *err);

MUST_CHECK bool catalog_has_link(struct database *catalog, const char *id, bool *has_out,
                                 struct error *err);

// `title` is that of the link's trace, or empty.
typedef bool link_visitor(const struct stored_link *link, const char *title, void *context,
                          struct error *err);

// Visits one page of the links that have not expired, newest first.
MUST_CHECK bool catalog_list_links(struct database *catalog, uint64_t offset, uint64_t limit,
                                   link_visitor *visit, void *context, uint64_t *total_out,
                                   struct error *err);

// NULL stands for every link.
MUST_CHECK bool catalog_remove_link(struct database *catalog, const char *id, struct error *err);

MUST_CHECK bool catalog_copy_links(struct database *from, struct database *to, struct error *err);
