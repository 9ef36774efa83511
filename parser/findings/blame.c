#include "parser/findings/blame.h"

#include "parser/findings/call_edges.h"

enum {
    PASS_THROUGH_PERCENT = 99, // A method that hands this much to one callee does nothing itself.
    MIN_CALLEE_PERCENT = 5,    // App code that ran inside a cost, but holds less, did not cause it.
};

// A node's time, and the node of the app that is blamed for it, or 0.
struct charge {
    uint64_t time_ns;
    uint32_t blamed;
};

// The deepest method of the app that holds all of the node's time.
static uint32_t skip_pass_throughs(const struct ledger *ledger, uint32_t top)
{
    const struct tree_node *nodes = ledger->scope->tree.nodes;
    uint64_t floor_ns = max_u64(scale_u64(ledger->totals_ns[top], PASS_THROUGH_PERCENT, 100), 1);
    uint32_t deepest = top;
    for (uint32_t i = top + 1; i < nodes[deepest].end;) {
        if (ledger->totals_ns[i] < floor_ns)
            i = nodes[i].end;
        else
            deepest = i++;
    }
    return ledger->app_nodes[deepest];
}

// Charges the outermost code of the app below `top`. The time outside it stays with `top`, or with
// each node if `top` is the root.
static void charge_callees(const struct ledger *ledger, uint32_t top, struct charge *charges)
{
    const struct tree_node *nodes = ledger->scope->tree.nodes;
    for (uint32_t i = top; i < nodes[top].end && cancel_allows_step(i);) {
        if (i == top || ledger->app_nodes[i] != i) {
            charges[top ? top : i].time_ns += ledger_self_ns(ledger, i);
            i++;
            continue;
        }
        uint32_t blamed = skip_pass_throughs(ledger, i);
        charges[blamed] = (struct charge){ledger->totals_ns[blamed], blamed};
        i = nodes[i].end;
    }
}

static void charge_callers(const struct ledger *ledger, struct charge *charges)
{
    const struct tree *tree = &ledger->scope->tree;
    for (uint32_t i = 1; ledger_reaches(ledger, i);
         i = ledger->is_counted[i] ? tree->nodes[i].end : i + 1) {
        uint32_t caller = ledger->app_nodes[tree->nodes[i].parent];
        if (ledger->is_counted[i] && caller)
            charges[i] = (struct charge){ledger->totals_ns[i], caller};
        else if (ledger->is_counted[i])
            charge_callees(ledger, i, charges);
    }
}

static bool have_same_blame(const struct ledger *ledger, struct charge a, struct charge b)
{
    const struct tree_node *nodes = ledger->scope->tree.nodes;
    return a.time_ns && nodes[a.blamed].frame == nodes[b.blamed].frame;
}

// The node's stack, over the range of all charges that are blamed on the same method.
static bool place_charges(const struct ledger *ledger, const struct charge *charges, uint32_t node,
                          struct place *place_out, struct error *err)
{
    const struct scope *scope = ledger->scope;
    CLEANUP(call_set_deinit) struct call_set set = {0};
    if (!call_set_init(&set, &scope->selection, err))
        return false;
    for (uint32_t i = 1; ledger_reaches(ledger, i); i++)
        if (have_same_blame(ledger, charges[i], charges[node]))
            call_set_add(&set, scope->tree.nodes[i].origin);
    call_set_finish(&set);
    return scope_place(scope, node, place_out, err) &&
           call_set_find_extent(&set, &place_out->from_ns, &place_out->to_ns, err);
}

// Leaves `*share` alone if the account is empty. Its place has the scope's whole range.
static bool share_account(const struct ledger *ledger, struct account account, struct share *share,
                          struct error *err)
{
    if (!account.time_ns)
        return true;
    *share = (struct share){scope_frame(ledger->scope, account.node), .time_ns = account.time_ns};
    return scope_place(ledger->scope, account.node, &share->place, err);
}

static bool find_inner_method(struct ledger *ledger, const struct charge *charges, uint32_t node,
                              struct blamed_method *method, struct error *err)
{
    const struct tree *tree = &ledger->scope->tree;
    ledger_clear_accounts(ledger);
    for (uint32_t top = 1; ledger_reaches(ledger, top); top++)
        if (charges[top].blamed == top && have_same_blame(ledger, charges[top], charges[node]))
            for (uint32_t i = top + 1; i < tree->nodes[top].end; i++)
                if (ledger->app_nodes[i] == i && tree->nodes[i].frame != tree->nodes[top].frame)
                    ledger_add_total(ledger, i);
    struct account inner = ledger_deepest_above(ledger, method->share.time_ns / 2);
    if (!share_account(ledger, inner, &method->inner, err))
        return false;
    method->inner.place.from_ns = method->share.place.from_ns;
    method->inner.place.to_ns = method->share.place.to_ns;
    return true;
}

// R8 can move an app's helper into a library's class, so a cost's direct caller may be the shared
// one even where it does not look like the app's.
static bool may_be_shared_caller(const struct ledger *ledger, uint32_t node)
{
    const struct tree_node *nodes = ledger->scope->tree.nodes;
    enum category category = scope_frame(ledger->scope, node)->category;
    if (category != CATEGORY_KOTLIN && category != CATEGORY_OTHER)
        return category == CATEGORY_APP;
    for (uint32_t child = node + 1; child < nodes[node].end; child = nodes[child].end)
        if (ledger->is_counted[child])
            return true;
    return false;
}

static bool find_shared_caller(struct blame *blame, struct ledger *ledger, struct error *err)
{
    ledger_clear_accounts(ledger);
    for (uint32_t i = 1; ledger_reaches(ledger, i); i++)
        if (ledger->totals_ns[i] && !ledger->is_counted[i] && may_be_shared_caller(ledger, i))
            ledger_add_total(ledger, i);
    uint64_t floor_ns = max_u64(ledger->totals_ns[0] / 2, blame->methods[0].share.time_ns);
    return share_account(ledger, ledger_deepest_above(ledger, floor_ns), &blame->shared_caller,
                         err);
}

// Gives each blamed method's heaviest charge in `nodes_out`.
static void choose_methods(struct blame *blame, struct ledger *ledger, const struct charge *charges,
                           uint32_t *nodes_out)
{
    ledger_clear_accounts(ledger);
    for (uint32_t i = 1; ledger_reaches(ledger, i); i++)
        if (charges[i].blamed)
            account_add(ledger_account(ledger, charges[i].blamed), i, charges[i].time_ns);
    uint64_t floor_ns = scale_u64(ledger->totals_ns[0], MIN_CALLEE_PERCENT, 100);
    for (size_t i = 0; i < MAX_SHARES; i++) {
        struct account account = ledger_take_largest(ledger);
        uint32_t blamed = charges[account.node].blamed;
        if (!account.time_ns || (blamed == account.node && account.time_ns < floor_ns))
            continue;
        nodes_out[blame->count] = account.node;
        blame->methods[blame->count++].share =
            (struct share){scope_frame(ledger->scope, blamed), .time_ns = account.time_ns};
    }
}

static uint32_t heaviest_charge(const struct ledger *ledger, const struct charge *charges)
{
    uint32_t heaviest = 0;
    for (uint32_t i = 1; ledger_reaches(ledger, i); i++)
        if (charges[i].time_ns > charges[heaviest].time_ns)
            heaviest = i;
    return heaviest;
}

bool blame_init(struct blame *blame, struct ledger *ledger, enum blame_direction direction,
                struct error *err)
{
    const struct scope *scope = ledger->scope;
    *blame = (struct blame){0};
    CLEANUP(free_pointer)
    struct charge *charges = allocate(scope->tree.count, sizeof *charges, err);
    if (!charges)
        return false;
    if (direction == BLAME_CALLERS)
        charge_callers(ledger, charges);
    else
        charge_callees(ledger, 0, charges);
    uint32_t nodes[MAX_SHARES] = {heaviest_charge(ledger, charges)};
    choose_methods(blame, ledger, charges, nodes);
    for (uint32_t at = nodes[0]; at && blame->stack_count < MAX_STACK_FRAMES;
         at = scope->tree.nodes[at].parent)
        blame->stack[blame->stack_count++] = scope_frame(scope, at);
    if (!blame->count)
        return place_charges(ledger, charges, nodes[0], &blame->place, err);

    for (size_t i = 0; i < blame->count; i++)
        if (!place_charges(ledger, charges, nodes[i], &blame->methods[i].share.place, err) ||
            !find_inner_method(ledger, charges, nodes[i], &blame->methods[i], err))
            return false;
    blame->place = blame->methods[0].share.place;
    return direction != BLAME_CALLERS || find_shared_caller(blame, ledger, err);
}
