// Signatures for links and sessions, of the form "EXPIRY.MAC". The keys are read from the catalog
// for each use, so a new one holds at once.
#pragma once
#include "server/http/access/tokens.h"
#include "server/store/catalog/catalog.h"

struct signature {
    char text[96];
};

// What a link shows: one trace, or the newest with certain labels.
struct link_target {
    struct span trace;                 // An id or "latest".
    const struct entry_filter *filter; // The order of its labels does not matter.
};

// Makes the keys that the catalog does not have yet.
MUST_CHECK bool signing_prepare(struct catalog *catalog, struct error *err);

// Gives `to` the keys of `from`, so that links and sessions hold there too. Without `replace`, keys
// that it has stay, and `*are_same_out` tells whether they differ.
MUST_CHECK bool signing_copy_keys(struct catalog *from, struct catalog *to, bool replace,
                                  bool *are_same_out, struct error *err);

// Ends every link signed so far. Sessions go on.
MUST_CHECK bool signing_rotate_link_key(struct catalog *catalog, struct error *err);

MUST_CHECK bool read_link_key(struct catalog *catalog, struct secret *key_out, struct error *err);
MUST_CHECK bool read_session_key(struct catalog *catalog, struct secret *key_out,
                                 struct error *err);

// `expires_at_s` counts from 1970; 0 is never.
struct signature sign_link(const struct secret *key, struct link_target target,
                           uint64_t expires_at_s);

// A session is tied to its token, so taking the token away ends it.
struct signature sign_session(const struct secret *key, const struct token *token,
                              uint64_t expires_at_s);

// The expiry that `text` claims, or 0. It means something only once the signature has matched.
uint64_t signature_expiry_s(const char *text);
bool signature_has_expired(const char *text);

// Compares in constant time.
bool signature_matches(const struct signature *expected, const char *text);
