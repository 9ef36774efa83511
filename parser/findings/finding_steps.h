// What the source files that fill a `struct findings` share.
#pragma once
#include "parser/findings/findings.h"

// In findings.c.

void findings_add_note(struct findings *findings, const char *code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Keeps the findings in order of their time, and leaves out one that has none.
void findings_insert(struct findings *findings, enum clock_kind clock,
                     const struct finding *finding);

// A finding on the first selected thread that has no time yet.
struct finding finding_start(const struct selection *selection, const struct rule *rule);

// Blames the time that the ledger counts, where that is not the calls of a rule's methods.
MUST_CHECK bool finding_explain(struct finding *finding, struct ledger *ledger, struct error *err);

// In costs.c.

// Sets the busy time, and adds a finding for each rule that matches and for untraced work.
MUST_CHECK bool findings_add_costs(struct findings *findings, struct ledger *ledger,
                                   struct error *err);

// Appends the heaviest time that no rule explains, so call it last.
MUST_CHECK bool findings_add_unexplained(struct findings *findings, struct ledger *ledger,
                                         struct error *err);

// In slow_calls.c. Adds the slowest frame and the longest stretch without a return to the Looper.
MUST_CHECK bool findings_add_slow_calls(struct findings *findings,
                                        const struct selection *selection, struct error *err);
