// While a file is being added or removed, the blobs and the catalog may disagree about it. These
// bring them together again, at once or after a crash. Only the store's own files use them.
#pragma once
#include "server/store/store.h"

// Both are called with the id's lock held: one before the change, and one after it.
void mark_unsettled(struct store *store, const struct content_id *id);
void settle(struct store *store, const struct content_id *id);

// Empties the scratch folder, and settles what a crash left marked.
MUST_CHECK bool settle_after_start(struct store *store, struct error *err);

void remove_index(struct store *store, const struct content_id *id);
