// What findings look for: the phases of a start-up, and work that a main thread should not do.
#pragma once
#include "parser/query/selection.h"

// Methods are named in lists of patterns that end with NULL. A pattern is a package, a class (with
// its inner classes) or a method. One that ends in * matches whatever starts with the rest, and one
// that starts with a dot matches the method of that name in any class. Sections are named
// in the same way, and one that starts with * matches whatever ends with the rest. A NULL list
// matches nothing.
bool name_matches_any(const char *name, const char *const *patterns);

// For each frame, whether one of the patterns matches it. The caller frees it.
MUST_CHECK bool *frames_matching(const struct frames *frames, const char *const *patterns,
                                 struct error *err);

struct rule {
    const char *name; // Public, in snake case.
    const char *title;
    const char *advice; // One line. NULL for a phase.
    const char *const *methods;
    const char *const *sections; // The same work in a system trace.
    const char *section_advice;  // If not NULL, the advice there.
    // If not NULL, the advice when the framework makes all of the calls by itself.
    const char *framework_advice;
    // A finding lists the methods that the rule matched, unless they are the same in every call.
    const char *const *lists_inside; // It then lists these methods inside them,
    bool lists_callers;              // or their callers.
    bool is_in_background;           // It is looked for on the threads other than main.
    bool is_only_for_main;           // On another thread, another rule reports the same time.
    uint32_t wait_kinds; // A bit for each wait_kind that says whom the thread waited for.
};

// NULL if the rule is not for this kind of stacks.
static inline const char *const *rule_patterns(const struct rule *rule, const struct index *index)
{
    return index->source == SOURCE_SECTIONS ? rule->sections : rule->methods;
}

enum { COST_RULE_COUNT = 24 };
extern const struct rule cost_rules[COST_RULE_COUNT];

// All time that no cost rule matches.
extern const struct rule unexplained_rule;

// In a system trace, the time that the thread is at work outside any section.
extern const struct rule untraced_rule;

enum phase_kind {
    PHASE_BEFORE_APP,
    PHASE_BIND_APPLICATION,
    PHASE_CONTENT_PROVIDERS,
    PHASE_APPLICATION_CREATE,
    PHASE_LAUNCH_ACTIVITY,
    PHASE_RESUME_ACTIVITY,
    PHASE_FIRST_FRAME,
    PHASE_FIRST_DRAW,
    PHASE_COUNT,
};
extern const struct rule phase_rules[PHASE_COUNT];

// These two are about single calls, not sums.
extern const struct rule slow_frame_rule;
extern const struct rule long_stretch_rule; // Its methods are those of the message loop.

// The time that a frame has at 60 Hz. A method trace does not record the display's refresh rate.
enum { FRAME_DEADLINE_NS = 16666667 };

extern const char *const render_thread_waits[]; // The sections in which main waits for it.
extern const char *const grouping_sections[];   // Those below them only name what they work on.

extern const char *const traversal_methods[]; // A frame that calls one has drawn something.
extern const char *const frame_callbacks[];   // They run input, animations and the traversal.
extern const char *const dispatch_methods[];  // Between the loop and the handler of a message.
extern const char *const input_methods[];     // They deliver a touch or a key.
extern const char *const launch_handlers[];   // They call performLaunchActivity.
// The methods that they call are an activity's own.
extern const char *const activity_callers[];
