// Signatures for links and sessions, of the form "EXPIRY.MAC". The keys are read from the catalog
// on each use, so a new key takes effect at once.
//
// A link's signature goes on with ".ID", the link's id in the catalog, and works only while it is
// listed there. Release 0.1.0 made links without an id, which only a new key ends.
#pragma once
#include "server/http/core/tokens.h"
#include "server/store/catalog/links.h"

struct signature {
    char text[96];
};

// Creates the keys that the catalog does not have yet.
MUST_CHECK bool signing_prepare(struct database *catalog, struct error *err);

// Copies the keys, the links and the ended sessions, so that links and sessions work in `to` as
// they did in `from`. Without `replace`, the keys of `to` stay, and `*are_same_out` says whether
// they match.
MUST_CHECK bool signing_copy_keys(struct database *from, struct database *to, bool replace,
                                  bool *are_same_out, struct error *err);

// Revokes every link signed so far. Sessions are not affected.
MUST_CHECK bool signing_rotate_link_key(struct database *catalog, struct error *err);

// Each link has a key of its own, which follows from its id and the catalog's key.
MUST_CHECK bool signing_read_link_key(struct database *catalog, const char *link_id,
                                      struct secret *key_out, struct error *err);
MUST_CHECK bool signing_read_session_key(struct database *catalog, struct secret *key_out,
                                         struct error *err);

// In all of these, `expires_at_s` counts from 1970, and 0 means never.

// For a link to one trace, which is valid only until that trace is deleted.
struct signature signature_of_trace(const struct secret *key, const struct stored_file *trace,
                                    uint64_t expires_at_s);

// For a link to the newest trace with the filter's labels, whose order does not matter.
struct signature signature_of_latest(const struct secret *key, const struct file_filter *filter,
                                     uint64_t expires_at_s);

// The parameters beside `label` that a link to trends fixes.
enum { TREND_LINK_NAME_COUNT = 4 };
extern const char *const trend_link_names[TREND_LINK_NAME_COUNT];

// For a link to the series with the filter's labels and these values, of which NULL is the same as
// an empty one.
struct signature signature_of_trends(const struct secret *key, const struct file_filter *filter,
                                     const char *const values[TREND_LINK_NAME_COUNT],
                                     uint64_t expires_at_s);

// For a link to a merged set. `choice` is the `url_query` of its set_choice.
struct signature signature_of_merged(const struct secret *key, const char *choice,
                                     uint64_t expires_at_s);

struct signature signature_of_session(const struct secret *key, const struct token *token,
                                      const char *session_id, uint64_t expires_at_s);

// Does nothing for an empty id.
void signature_add_link_id(struct signature *signature, const char *link_id);

// The link's id that `text` claims, or an empty text.
const char *signature_link_id(const char *text);

// The expiry that `text` claims, or 0. Trust it only after the signature has matched.
uint64_t signature_expiry_s(const char *text);
bool signature_has_expired(const char *text);

// Compares in constant time. An empty signature matches nothing.
bool signature_matches(const struct signature *expected, const char *text);
