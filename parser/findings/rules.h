// What findings look for: the phases of a start-up, and work that a main thread should not do.
#pragma once
#include <stdbool.h>

// Methods are named in lists that end with NULL. A pattern is a package, a class (with its inner
// classes) or a method; one that ends in * matches whatever starts with the rest.
bool matches_any(const char *name, const char *const *patterns);

struct rule {
    const char *name; // Public, in snake case.
    const char *title;
    const char *advice; // One line. NULL for a phase.
    const char *const *methods;
};

enum { COST_RULE_COUNT = 10 };
extern const struct rule cost_rules[COST_RULE_COUNT];

enum phase_kind {
    PHASE_BIND_APPLICATION,
    PHASE_CONTENT_PROVIDERS,
    PHASE_APPLICATION_CREATE,
    PHASE_LAUNCH_ACTIVITY,
    PHASE_RESUME_ACTIVITY,
    PHASE_FIRST_FRAME,
    PHASE_COUNT,
};
extern const struct rule phase_rules[PHASE_COUNT];

// These two are about single calls, not sums.
extern const struct rule slow_frame_rule;
extern const struct rule long_stretch_rule; // Its methods are those of the message loop.

extern const char *const traversal_methods[]; // A frame that calls one has drawn something.
extern const char *const dispatch_methods[];  // Between the loop and the handler of a message.
