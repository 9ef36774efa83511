// The table in which replicas agree on what is in the bucket.
//
// No lock can stop a DELETE that is already on its way to the bucket, so one that is late could
// take a new upload of the same bytes. Each upload therefore gets a name that is never used again,
// and that only moves forward: pending, from before its first byte is sent; live, from the commit
// that lists it; dead, from the commit that unlists or replaces it. Only the dead are deleted.
#pragma once
#include "server/store/base/content_id.h"
#include "server/store/database/sql.h"

// Makes a pending name.
MUST_CHECK bool ledger_reserve(struct database *database, const struct content_id *id,
                               struct blob_name *name_out, struct error *err);

// These two belong inside the transaction that lists or unlists the id. They do nothing in a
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
// Of any id, if `id` is NULL. A name that has been pending for a day, as a crash leaves it, dies.
MUST_CHECK bool ledger_find_dead(struct database *database, const struct content_id *id,
                                 struct blob_name *name_out, struct error *err);

// For a dead name that has left the bucket.
MUST_CHECK bool ledger_erase(struct database *database, const struct blob_name *name,
                             struct error *err);
