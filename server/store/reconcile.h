// While a file is being added or removed, the blobs and the catalog can disagree about it. These
// functions make them agree again, right away or after a crash. They are private to the store.
#pragma once
#include "server/store/store.h"

// Call the first before a change and the second after it, both with the id's lock held.
void store_mark_change(struct store *store, const struct content_id *id);
void store_reconcile(struct store *store, const struct content_id *id);

// Empties the scratch folder, and reconciles the ids whose change was interrupted by a crash.
MUST_CHECK bool store_reconcile_at_start(struct store *store, struct error *err);

// Makes the folders of caches and unfinished files again, if somebody has removed them.
void store_restore_folders(struct store *store);

void store_remove_index(struct store *store, const struct content_id *id);

// The name of a system trace's index for one of its other apps; see `struct other_app`. For the
// number 0 it is the trace's id.
struct content_id store_index_name(const struct content_id *id, uint32_t app_number);
