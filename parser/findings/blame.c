#include "parser/findings/blame.h"

#include "parser/findings/extent.h"

// What one frame is charged with.
struct account {
    uint64_t time_ns;
    uint32_t node; // The stack with the largest charge.
    uint64_t node_ns;
};

struct ledger {
    const struct scope *scope;
    uint32_t *app_nodes;      // By node: the nearest one of the app at or above it, or 0.
    uint64_t *charges;        // By node: the time that is shown as its stack.
    struct account *accounts; // By frame.
};

static bool ledger_init(struct ledger *ledger, const struct scope *scope, struct error *err)
{
    const struct tree *tree = &scope->tree;
    *ledger = (struct ledger){
        .scope = scope,
        .app_nodes = allocate(tree->count, sizeof *ledger->app_nodes, err),
        .charges = allocate(tree->count, sizeof *ledger->charges, err),
        .accounts = allocate(scope->selection.frames.count, sizeof *ledger->accounts, err),
    };
    if (!ledger->app_nodes || !ledger->charges || !ledger->accounts)
        return false;
    for (uint32_t i = 1; i < tree->count; i++)
        ledger->app_nodes[i] = frame_at(scope, i)->category == CATEGORY_APP
                                   ? i
                                   : ledger->app_nodes[tree->nodes[i].parent];
    return true;
}

static void ledger_deinit(struct ledger *ledger)
{
    free(ledger->app_nodes);
    free(ledger->charges);
    free(ledger->accounts);
}

static void add_to_account(struct account *account, uint32_t node, uint64_t time_ns)
{
    account->time_ns += time_ns;
    if (time_ns > account->node_ns)
        *account = (struct account){account->time_ns, node, time_ns};
}

// Takes the largest accounts out, and gives the node of each in `nodes_out`.
static void take_largest(struct ledger *ledger, struct shares *shares, uint32_t *nodes_out)
{
    const struct frames *frames = &ledger->scope->selection.frames;
    for (; shares->count < MAX_SHARES; shares->count++) {
        struct account *largest = ledger->accounts;
        for (struct account *at = largest; at < ledger->accounts + frames->count; at++)
            largest = at->time_ns > largest->time_ns ? at : largest;
        if (!largest->time_ns)
            break;
        shares->items[shares->count] = (struct share){
            .frame = &frames->items[largest - ledger->accounts], .time_ns = largest->time_ns};
        nodes_out[shares->count] = largest->node;
        largest->time_ns = 0;
    }
    memset(ledger->accounts, 0, frames->count * sizeof *ledger->accounts);
}

static uint32_t blamed_frame(const struct ledger *ledger, uint32_t node)
{
    return ledger->scope->tree.nodes[ledger->app_nodes[node]].frame;
}

// The node's stack, over the range of all charges that are blamed on the same frame.
static bool place_charges(const struct ledger *ledger, uint32_t node, struct place *place_out,
                          struct error *err)
{
    const struct scope *scope = ledger->scope;
    CLEANUP(watch_deinit) struct watch watch = {0};
    if (!watch_init(&watch, &scope->selection, err))
        return false;
    for (uint32_t i = 1; i < scope->tree.count; i++)
        if (ledger->charges[i] && blamed_frame(ledger, i) == blamed_frame(ledger, node))
            watch_add(&watch, scope->tree.nodes[i].origin);
    watch_seal(&watch);
    return place_of(scope, node, place_out, err) &&
           find_extent(&watch, ROUGH, &place_out->from_ns, &place_out->to_ns, err);
}

static bool settle(struct ledger *ledger, struct finding *finding, struct error *err)
{
    const struct scope *scope = ledger->scope;
    uint32_t nodes[MAX_SHARES] = {0};
    for (uint32_t i = 1; i < scope->tree.count; i++) {
        if (ledger->app_nodes[i])
            add_to_account(&ledger->accounts[blamed_frame(ledger, i)], i, ledger->charges[i]);
        if (ledger->charges[i] > ledger->charges[nodes[0]])
            nodes[0] = i;
    }
    take_largest(ledger, &finding->blamed, nodes);
    for (uint32_t at = nodes[0]; at && finding->stack_count < MAX_STACK_FRAMES;
         at = scope->tree.nodes[at].parent)
        finding->stack[finding->stack_count++] = frame_at(scope, at);

    if (!finding->blamed.count)
        return place_charges(ledger, nodes[0], &finding->place, err);
    for (size_t i = 0; i < finding->blamed.count; i++)
        if (!place_charges(ledger, nodes[i], &finding->blamed.items[i].place, err))
            return false;
    finding->place = finding->blamed.items[0].place;
    return true;
}

// Charges the self time of `top` and all below it to the innermost frame of the app, and where
// there is none, to `top`; or if that is the root, to the node itself.
static void charge_downwards(struct ledger *ledger, uint32_t top)
{
    const struct tree_node *nodes = ledger->scope->tree.nodes;
    for (uint32_t i = top; i < nodes[top].end; i++) {
        uint32_t charged = ledger->app_nodes[i] ? ledger->app_nodes[i] : top ? top : i;
        ledger->charges[charged] += on_clock(ledger->scope->selection.clock, nodes[i].self);
    }
}

bool blame_matches(const struct scope *scope, const struct rule *rule, struct finding *finding,
                   struct error *err)
{
    const struct tree_node *nodes = scope->tree.nodes;
    CLEANUP(free_pointer) bool *is_match = frames_matching(scope, rule->methods, err);
    CLEANUP(ledger_deinit) struct ledger ledger = {0};
    finding->rule = rule;
    if (!is_match)
        return false;
    uint32_t first = next_match(scope, is_match, 1);
    if (first == scope->tree.count)
        return true;
    if (!ledger_init(&ledger, scope, err))
        return false;
    for (uint32_t i = first; i < scope->tree.count; i = next_match(scope, is_match, nodes[i].end)) {
        uint64_t time_ns = on_clock(scope->selection.clock, nodes[i].total);
        add_times(&finding->time, nodes[i].total);
        finding->calls += nodes[i].calls;
        add_to_account(&ledger.accounts[nodes[i].frame], i, time_ns);
        if (ledger.app_nodes[i])
            ledger.charges[i] = time_ns;
        else
            charge_downwards(&ledger, i);
    }
    uint32_t method_nodes[MAX_SHARES];
    take_largest(&ledger, &finding->methods, method_nodes);
    return settle(&ledger, finding, err);
}

bool blame_everything(const struct scope *scope, struct finding *finding, struct error *err)
{
    CLEANUP(ledger_deinit) struct ledger ledger = {0};
    if (!ledger_init(&ledger, scope, err))
        return false;
    charge_downwards(&ledger, 0);
    return settle(&ledger, finding, err);
}
