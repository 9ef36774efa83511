// The table `blobs`, in which replicas record what is in the bucket.
//
// No lock can stop a DELETE request that is already on its way to the bucket. If objects were named
// by id, a late DELETE could remove a new upload of the same bytes. So each upload gets a name that
// is never used again, and that passes through three states in order:
//
//   pending  from before its first byte is sent
//   live     from the commit that adds the file to the catalog
//   dead     from the commit that removes or replaces the file
//
// Only dead objects are deleted.
#pragma once
#include "server/store/base/content_id.h"
#include "server/store/database/sql.h"

// Creates a pending name.
MUST_CHECK bool ledger_reserve(struct database *database, const struct content_id *id,
                               struct blob_name *name_out, struct error *err);

// These two belong inside the transaction that adds or removes the file. They do nothing in a
// database that is not shared.
MUST_CHECK bool ledger_adopt(struct sql *sql, const struct content_id *id,
                             const struct blob_name *name, struct error *err);
MUST_CHECK bool ledger_disown(struct sql *sql, const struct content_id *id, struct error *err);

// Makes the name dead if it is still pending.
MUST_CHECK bool ledger_abandon(struct database *database, const struct blob_name *name,
                               struct error *err);

// Both give an empty name if there is none.
MUST_CHECK bool ledger_find_live(struct database *database, const struct content_id *id,
                                 struct blob_name *name_out, struct error *err);
// A NULL `id` matches any. It also marks as dead a name that a crash has left pending for a day.
MUST_CHECK bool ledger_find_dead(struct database *database, const struct content_id *id,
                                 struct blob_name *name_out, struct error *err);

// Forgets a dead name once its object has been deleted.
MUST_CHECK bool ledger_erase(struct database *database, const struct blob_name *name,
                             struct error *err);
