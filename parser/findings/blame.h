// Names the methods of the app that one would change to remove a finding's time.
#pragma once
#include "parser/findings/ledger.h"

enum { MAX_SHARES = 3, MAX_STACK_FRAMES = 64 };

// A method's part of a finding. `frame` is NULL if there is no such method.
struct share {
    const struct frame *frame;
    uint64_t time_ns; // On the selected clock.
    struct place place;
};

struct blamed_method {
    struct share share;
    struct share inner; // The deepest method of the app below it that holds most of its time.
};

struct blame {
    struct blamed_method methods[MAX_SHARES]; // The largest first.
    size_t count;
    // The deepest caller through which most of the time passes, if several blamed methods share it.
    struct share shared_caller;
    struct place place; // The heaviest stack of the first to blame, or else of all.
    const struct frame *stack[MAX_STACK_FRAMES]; // Of `place`, innermost first.
    size_t stack_count;
};

enum blame_direction {
    // For the calls of a rule's methods. Each is blamed on its nearest caller in the app. Only a
    // call without one is blamed on the app's code that it runs.
    BLAME_CALLERS,
    BLAME_CALLEES, // All of the time is blamed on the app's code that runs in it.
};

// The ledger must be added up, and its total must not be 0. This overwrites its accounts.
MUST_CHECK bool blame_init(struct blame *blame, struct ledger *ledger,
                           enum blame_direction direction, struct error *err);
