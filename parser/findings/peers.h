// Whom a thread of a system trace waited for: the processes that served its Binder calls, and the
// owners of its locks.
#pragma once
#include "parser/findings/blame.h"

// Its texts are the index's, and are empty if the trace does not say.
struct peer {
    uint32_t id; // Of the process or the thread; 0 if it is not known.
    const char *name;
    const char *method; // The one that held a Java lock.
    uint64_t wall_ns;
    uint64_t calls;
    struct place longest;
};

struct peers {
    struct peer items[MAX_SHARES]; // The largest first.
    size_t count;
};

// Of the waits of the selection's first thread, cut to its range. `kinds` has a bit for each
// wait_kind.
MUST_CHECK bool peers_init(struct peers *peers, const struct selection *selection, uint32_t kinds,
                           struct error *err);
