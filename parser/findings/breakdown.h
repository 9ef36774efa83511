// Names the methods of the framework or of libraries in which a finding's time is spent.
#pragma once
#include "parser/findings/blame.h"
#include "parser/findings/rules.h"

struct breakdown_method {
    const struct frame *frame;
    uint64_t time_ns;     // With that of its overloads.
    bool is_by_framework; // Only the platform's own code is on the stacks that call it.
};

struct breakdown {
    struct breakdown_method methods[MAX_SHARES]; // The largest first.
    size_t count;
};

// Both take a ledger that is added up, and overwrite its accounts.

// For a ledger that counts the calls of the rule's methods.
MUST_CHECK bool breakdown_init_rule(struct breakdown *breakdown, struct ledger *ledger,
                                    const struct rule *rule, struct error *err);

// For any other time. A method holds its own time, and that of its callees that are too small to
// list.
MUST_CHECK bool breakdown_init_heaviest(struct breakdown *breakdown, struct ledger *ledger,
                                        struct error *err);

// Whether the platform makes all of the counted calls by itself, with no app or library involved.
bool ledger_is_all_by_framework(const struct ledger *ledger);
