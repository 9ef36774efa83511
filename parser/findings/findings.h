// What is wrong on one thread: the phases of its start-up, and its costs with the methods to blame.
#pragma once
#include "parser/findings/breakdown.h"
#include "parser/findings/late_frames.h"
#include "parser/findings/peers.h"
#include "parser/findings/phases.h"

enum { MAX_NOTES = 12, MAX_FINDINGS = COST_RULE_COUNT + 4 };

struct finding {
    const struct rule *rule;
    const char *advice;
    const struct index_thread *thread; // A late frame or a background cost may be on another.
    struct times time;
    struct state_times states;
    uint64_t calls; // Of the outermost matches.
    bool is_sum;    // Of calls anywhere in the range.
    struct blame blame;
    struct breakdown breakdown;
    struct peers peers;
    struct longest_calls longest; // Only for the two rules about single calls.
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
    bool has_states;                   // The scheduler's events were recorded.
    bool has_times_only;               // See findings_init_times().
    uint64_t unexplained_ns;           // Also where it is too little to be a finding.
    struct startup startup;
    struct late_frames frames;
    // The longest first, then background costs, and unexplained time last.
    struct finding items[MAX_FINDINGS];
    size_t count;
    struct note notes[MAX_NOTES];
    size_t note_count;
};

// The index to select from. A system trace with a launch or with frames is best explained by its
// sections, so those are its default source here.
const struct index *findings_index(const struct index *index, const struct query *query);

// Of the first selected thread, without assumed time. The index must have its timeline. Fails with
// ERROR_USAGE if the query has a transform, a category or a search.
MUST_CHECK bool findings_init(struct findings *findings, const struct selection *selection,
                              struct error *err);

// The same findings with the same times, but without the search for the methods to blame.
MUST_CHECK bool findings_init_times(struct findings *findings, const struct selection *selection,
                                    struct error *err);

static inline bool finding_is_one_call(const struct finding *finding)
{
    return finding->longest.count > 0;
}
