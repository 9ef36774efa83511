#include "parser/findings/breakdown.h"

// A smaller method's time goes to its caller, and a method with less than half of this left is not
// listed.
enum { HEAVY_PERCENT = 10 };

static bool is_platform(enum category category)
{
    return category != CATEGORY_APP && category != CATEGORY_OTHER &&
           category != CATEGORY_ANDROIDX && category != CATEGORY_KOTLIN;
}

// The next counted call from `node` on that the app or a library makes, or the number of nodes.
// `*outside_end` is the end of the last subtree that is not the platform's, and starts at 0.
static uint32_t next_requested_call(const struct ledger *ledger, uint32_t node,
                                    uint32_t *outside_end)
{
    const struct tree *tree = &ledger->scope->tree;
    while (node < tree->count) {
        if (ledger->is_counted[node] && ledger->totals_ns[node] && node < *outside_end)
            break;
        if (node >= *outside_end && !is_platform(scope_frame(ledger->scope, node)->category))
            *outside_end = tree->nodes[node].end;
        node = ledger->is_counted[node] ? tree->nodes[node].end : node + 1;
    }
    return node;
}

bool ledger_is_all_by_framework(const struct ledger *ledger)
{
    uint32_t outside_end = 0;
    return next_requested_call(ledger, 1, &outside_end) == ledger->scope->tree.count;
}

static int compare_methods(const void *left, const void *right)
{
    const struct breakdown_method *a = left;
    const struct breakdown_method *b = right;
    int order = compare_u64(b->time_ns, a->time_ns);
    return order ? order : frame_compare(a->frame, b->frame);
}

// Empties the accounts of the method's overloads, and returns their time.
static uint64_t take_overloads(struct ledger *ledger, const struct frame *frame)
{
    const struct frames *frames = &ledger->scope->selection.frames;
    uint64_t time_ns = 0;
    for (uint32_t i = 0; i < frames->count; i++) {
        if (ledger->accounts[i].time_ns && strcmp(frames->items[i].name, frame->name) == 0) {
            time_ns += ledger->accounts[i].time_ns;
            ledger->accounts[i].time_ns = 0;
        }
    }
    return time_ns;
}

static void take_largest(struct breakdown *breakdown, struct ledger *ledger, uint64_t floor_ns)
{
    *breakdown = (struct breakdown){0};
    while (breakdown->count < MAX_SHARES) {
        struct account account = ledger_take_largest(ledger);
        if (account.time_ns <= floor_ns)
            break;
        const struct frame *frame = scope_frame(ledger->scope, account.node);
        breakdown->methods[breakdown->count++] = (struct breakdown_method){
            frame, .time_ns = account.time_ns + take_overloads(ledger, frame)};
    }
    qsort(breakdown->methods, breakdown->count, sizeof *breakdown->methods, compare_methods);
}

// simpleperf shows the interpreter's native frames between two Java methods.
static uint32_t caller_of(const struct scope *scope, uint32_t node)
{
    const struct tree_node *nodes = scope->tree.nodes;
    uint32_t caller = nodes[node].parent;
    while (caller && scope_frame(scope, node)->category != CATEGORY_NATIVE &&
           scope_frame(scope, caller)->category == CATEGORY_NATIVE)
        caller = nodes[caller].parent;
    return caller ? caller : node;
}

static void mark_framework_calls(struct breakdown *breakdown, const struct ledger *ledger)
{
    const struct tree *tree = &ledger->scope->tree;
    for (size_t i = 0; i < breakdown->count; i++)
        breakdown->methods[i].is_by_framework = true;
    uint32_t outside_end = 0;
    for (uint32_t node = 1; (node = next_requested_call(ledger, node, &outside_end)) < tree->count;
         node = tree->nodes[node].end)
        for (size_t i = 0; i < breakdown->count; i++)
            if (breakdown->methods[i].frame ==
                scope_frame(ledger->scope, caller_of(ledger->scope, node)))
                breakdown->methods[i].is_by_framework = false;
}

// Gives each node's self time to the innermost listed frame at or above it. With `stops_at_app`,
// the app's own code passes nothing on to its callers.
static bool charge_innermost(struct ledger *ledger, const bool *is_listed, bool stops_at_app,
                             struct error *err)
{
    const struct tree *tree = &ledger->scope->tree;
    CLEANUP(free_pointer) uint32_t *owners = allocate(tree->count, sizeof *owners, err);
    if (!owners)
        return false;
    ledger_clear_accounts(ledger);
    for (uint32_t i = 1; ledger_reaches(ledger, i); i++) {
        if (!stops_at_app || ledger->app_nodes[i] != i)
            owners[i] = is_listed[tree->nodes[i].frame] ? i : owners[tree->nodes[i].parent];
        if (owners[i])
            account_add(ledger_account(ledger, owners[i]), owners[i], ledger_self_ns(ledger, i));
    }
    return true;
}

static void add_all_totals(struct ledger *ledger)
{
    ledger_clear_accounts(ledger);
    for (uint32_t i = 1; ledger_reaches(ledger, i); i++)
        ledger_add_total(ledger, i);
}

// The outermost views hold all of the time, so views are chosen by the time that they do not pass
// on to other views. Each is then shown with its total, as the table of methods has it.
static bool list_inside(struct breakdown *breakdown, struct ledger *ledger,
                        const char *const *patterns, struct error *err)
{
    const struct frames *frames = &ledger->scope->selection.frames;
    CLEANUP(free_pointer) bool *is_listed = frames_matching(frames, patterns, err);
    if (!is_listed || !charge_innermost(ledger, is_listed, false, err))
        return false;
    take_largest(breakdown, ledger, scale_u64(ledger->totals_ns[0], HEAVY_PERCENT, 200));
    add_all_totals(ledger);
    for (size_t i = 0; i < breakdown->count; i++)
        breakdown->methods[i].time_ns =
            ledger->accounts[breakdown->methods[i].frame - frames->items].time_ns;
    qsort(breakdown->methods, breakdown->count, sizeof *breakdown->methods, compare_methods);
    return true;
}

static bool is_one_of(const char *name, const char *const *names)
{
    while (*names && strcmp(name, *names) != 0)
        names++;
    return *names != NULL;
}

// Each counted node's time goes to what the work was on: the innermost section directly below a
// group, such as a view or a class, or else the outermost match. The rule's own name says nothing.
static bool list_sections(struct breakdown *breakdown, struct ledger *ledger,
                          const struct rule *rule, struct error *err)
{
    const struct scope *scope = ledger->scope;
    CLEANUP(free_pointer) uint32_t *owners = allocate(scope->tree.count, sizeof *owners, err);
    if (!owners)
        return false;
    ledger_clear_accounts(ledger);
    for (uint32_t i = 1; ledger_reaches(ledger, i); i++) {
        const uint32_t parent = scope->tree.nodes[i].parent;
        if (!ledger->is_counted[i])
            continue;
        if (!ledger->is_counted[parent])
            owners[i] = rule->lists_callers && parent ? parent : i;
        else
            owners[i] = name_matches_any(scope_frame(scope, parent)->name, grouping_sections)
                            ? i
                            : owners[parent];
        if (!is_one_of(scope_frame(scope, owners[i])->name, rule->sections))
            account_add(ledger_account(ledger, owners[i]), owners[i], ledger_self_ns(ledger, i));
    }
    take_largest(breakdown, ledger, 0);
    return true;
}

bool breakdown_init_rule(struct breakdown *breakdown, struct ledger *ledger,
                         const struct rule *rule, struct error *err)
{
    if (ledger->scope->selection.index->source == SOURCE_SECTIONS)
        return list_sections(breakdown, ledger, rule, err);
    if (rule->lists_inside)
        return list_inside(breakdown, ledger, rule->lists_inside, err);
    const struct tree *tree = &ledger->scope->tree;
    ledger_clear_accounts(ledger);
    for (uint32_t i = 1; ledger_reaches(ledger, i);
         i = ledger->is_counted[i] ? tree->nodes[i].end : i + 1) {
        if (!ledger->is_counted[i])
            continue;
        uint32_t listed = rule->lists_callers ? caller_of(ledger->scope, i) : i;
        account_add(ledger_account(ledger, listed), listed, ledger->totals_ns[i]);
    }
    take_largest(breakdown, ledger, 0);
    if (rule->lists_callers)
        mark_framework_calls(breakdown, ledger);
    return true;
}

bool breakdown_init_heaviest(struct breakdown *breakdown, struct ledger *ledger, struct error *err)
{
    const struct frames *frames = &ledger->scope->selection.frames;
    CLEANUP(free_pointer) bool *is_heavy = allocate(frames->count, sizeof *is_heavy, err);
    if (!is_heavy)
        return false;
    uint64_t heavy_ns = scale_u64(ledger->totals_ns[0], HEAVY_PERCENT, 100);
    add_all_totals(ledger);
    // simpleperf has no symbols for the kernel, so the caller says more.
    for (uint32_t i = 0; i < frames->count; i++)
        is_heavy[i] = ledger->accounts[i].time_ns > heavy_ns &&
                      !text_starts_with(frames->items[i].name, "[kernel");
    if (!charge_innermost(ledger, is_heavy, true, err))
        return false;
    // The loop is above everything, so naming it would say nothing.
    for (uint32_t i = 0; i < frames->count; i++)
        if (is_heavy[i] && (name_matches_any(frames->items[i].name, long_stretch_rule.methods) ||
                            name_matches_any(frames->items[i].name, dispatch_methods)))
            ledger->accounts[i].time_ns = 0;
    take_largest(breakdown, ledger, heavy_ns / 2);
    return true;
}
