// What is wrong on one thread: the phases of its start-up, and its costs with whom to blame.
#pragma once
#include "parser/findings/calls.h"
#include "parser/findings/rules.h"
#include "parser/query/tree.h"

enum { MAX_SHARES = 3, MAX_STACK_FRAMES = 64, MAX_NOTES = 8 };

// A range and a stack, for a link into the viewer.
struct place {
    uint64_t from_ns;
    uint64_t to_ns;
    uint64_t key;       // Of the stack's path; 0 for none.
    bool is_below_idle; // The viewer hides such a stack unless told not to.
};

// A method's part in a finding.
struct share {
    const struct frame *frame;
    uint64_t time_ns; // On the selected clock.
    struct place place;
};

struct shares {
    struct share items[MAX_SHARES]; // The largest first.
    size_t count;
};

struct finding {
    const struct rule *rule;
    struct times time;
    uint64_t calls;        // Of the outermost matches.
    struct shares methods; // Which of the rule's methods took the time.
    struct shares blamed;  // The nearest frames of the app. None if no app code was on the stack.
    struct place place;    // The heaviest stack of the first to blame, or else of all.
    const struct frame *stack[MAX_STACK_FRAMES]; // Of `place`, innermost first.
    size_t stack_count;
    struct longest_calls longest; // Only for the two rules about single calls.
};

enum phase_status { PHASE_MISSING, PHASE_PARTIAL, PHASE_RECORDED };

struct phase {
    enum phase_status status; // Partial if the recording or the range cuts it.
    struct times time;
    uint64_t calls;
    struct place place;
};

// Something to know before trusting the numbers.
struct note {
    const char *code;
    char message[256];
};

// Borrows its frames from the selection.
struct findings {
    const struct index_thread *thread; // NULL if the trace has no records.
    uint64_t busy_ns;                  // All but idle time, on the selected clock.
    struct phase phases[PHASE_COUNT];
    struct finding items[COST_RULE_COUNT + 2]; // The longest first.
    size_t count;
    struct note notes[MAX_NOTES];
    size_t note_count;
};

// Of the first selected thread, without assumed time. The index must have its timeline. Fails with
// ERROR_USAGE if the query has a transform, a category or a search.
MUST_CHECK bool find_findings(const struct selection *selection, struct findings *findings_out,
                              struct error *err);

static inline bool is_about_one_call(const struct finding *finding)
{
    return finding->longest.count > 0;
}
