#include "parser/findings/ledger.h"

#include "parser/findings/rules.h"
#include "parser/model/categories.h"
#include "parser/query/spans.h"

static void add_states(struct state_times *sum, struct state_times part)
{
    for (enum sched_state state = 0; state < STATE_COUNT; state++)
        sum->ns[state] += part.ns[state];
    sum->io_wait_ns += part.io_wait_ns;
}

static bool find_states(struct ledger *ledger, struct error *err)
{
    const struct selection *selection = &ledger->scope->selection;
    const struct index *index = selection->index;
    const struct index_thread *thread = selection_thread(selection, 0);
    if (!selection_has_states(selection))
        return true;
    struct state_times *states = ledger->states =
        allocate(thread->nodes.count, sizeof *states, err);
    if (!states)
        return false;
    struct span_walk walk;
    span_walk_init(&walk, selection, thread);
    uint64_t now_ns = selection->query->from_ns;
    for (struct stack_span span; span_walk_next(&walk, &span); now_ns = span.end_ns) {
        if (now_ns < span.start_ns)
            add_states(states, index_state_times(index, thread->id, now_ns, span.start_ns));
        add_states(&states[span.node],
                   index_state_times(index, thread->id, span.start_ns, span.end_ns));
    }
    if (now_ns < selection_end_ns(selection))
        add_states(states,
                   index_state_times(index, thread->id, now_ns, selection_end_ns(selection)));
    return span_walk_succeeded(&walk, err);
}

// An app names its sections freely, so on its main thread any that is not known to be the
// platform's counts as its own.
static bool is_of_app(const struct scope *scope, uint32_t node)
{
    const struct selection *selection = &scope->selection;
    enum category category = scope_frame(scope, node)->category;
    return category == CATEGORY_APP ||
           (category == CATEGORY_OTHER && selection->index->source == SOURCE_SECTIONS &&
            selection_thread(selection, 0)->is_main);
}

bool ledger_init(struct ledger *ledger, const struct scope *scope, struct error *err)
{
    const struct tree *tree = &scope->tree;
    *ledger = (struct ledger){
        .scope = scope,
        .is_counted = allocate(tree->count, sizeof *ledger->is_counted, err),
        .totals_ns = allocate(tree->count, sizeof *ledger->totals_ns, err),
        .depths = allocate(tree->count, sizeof *ledger->depths, err),
        .app_nodes = allocate(tree->count, sizeof *ledger->app_nodes, err),
        .accounts = allocate(scope->selection.frames.count, sizeof *ledger->accounts, err),
    };
    if (!ledger->is_counted || !ledger->totals_ns || !ledger->depths || !ledger->app_nodes ||
        !ledger->accounts)
        return false;
    for (uint32_t i = 1; i < tree->count; i++) {
        if (!cancel_check_step(i, err))
            return false;
        uint32_t parent = tree->nodes[i].parent;
        ledger->depths[i] = ledger->depths[parent] + 1;
        ledger->app_nodes[i] = is_of_app(scope, i) ? i : ledger->app_nodes[parent];
    }
    return find_states(ledger, err);
}

void ledger_deinit(struct ledger *ledger)
{
    free(ledger->is_counted);
    free(ledger->totals_ns);
    free(ledger->depths);
    free(ledger->app_nodes);
    free(ledger->accounts);
    free(ledger->states);
}

bool ledger_mark_methods(struct ledger *ledger, const char *const *patterns, bool is_counted,
                         struct error *err)
{
    const struct tree *tree = &ledger->scope->tree;
    CLEANUP(free_pointer)
    bool *is_match = frames_matching(&ledger->scope->selection.frames, patterns, err);
    if (!is_match || !cancel_check(err))
        return false;
    if (!memchr(is_match, true, ledger->scope->selection.frames.count))
        return true;
    for (uint32_t i = 1; ledger_reaches(ledger, i);) {
        bool matches = is_match[tree->nodes[i].frame];
        if (matches)
            memset(ledger->is_counted + i, is_counted, tree->nodes[i].end - i);
        i = matches ? tree->nodes[i].end : i + 1;
    }
    return true;
}

void ledger_count_all_work(struct ledger *ledger)
{
    const struct tree *tree = &ledger->scope->tree;
    for (uint32_t i = 1; ledger_reaches(ledger, i); i++) {
        uint32_t parent = tree->nodes[i].parent;
        ledger->is_counted[i] = !category_is_idle(scope_frame(ledger->scope, i)->category,
                                                  parent && !ledger->is_counted[parent]);
    }
}

// The first write to so much memory as the limits allow can take half a second.
static void clear(void *items, size_t bytes)
{
    enum { PART_BYTES = 1 << 20 };
    struct error ignored;
    for (size_t done = 0; done < bytes && cancel_check(&ignored); done += PART_BYTES)
        memset((char *)items + done, 0, min_u64(PART_BYTES, bytes - done));
}

void ledger_add_up(struct ledger *ledger)
{
    const struct tree *tree = &ledger->scope->tree;
    clear(ledger->totals_ns, tree->count * sizeof *ledger->totals_ns);
    for (uint32_t i = tree->count; i-- > 1 && cancel_allows_step(i);) {
        ledger->totals_ns[i] += ledger_self_ns(ledger, i);
        ledger->totals_ns[tree->nodes[i].parent] += ledger->totals_ns[i];
    }
}

void ledger_add_states(const struct ledger *ledger, uint32_t node, struct state_times *sum)
{
    if (ledger->states)
        add_states(sum, ledger->states[ledger->scope->tree.nodes[node].origin]);
}

struct state_times ledger_untraced_states(const struct ledger *ledger)
{
    struct state_times states = {0};
    if (ledger->states && ledger->scope->selection.index->source == SOURCE_SECTIONS)
        states = ledger->states[0];
    states.ns[STATE_SLEEPING] = states.ns[STATE_UNKNOWN] = 0;
    return states;
}

void account_add(struct account *account, uint32_t node, uint64_t time_ns)
{
    account->time_ns += time_ns;
    if (time_ns > account->node_ns) {
        account->node = node;
        account->node_ns = time_ns;
    }
}

void ledger_add_total(struct ledger *ledger, uint32_t node)
{
    struct account *account = ledger_account(ledger, node);
    if (node < account->open_until)
        return;
    account_add(account, node, ledger->totals_ns[node]);
    account->open_until = ledger->scope->tree.nodes[node].end;
}

void ledger_clear_accounts(struct ledger *ledger)
{
    clear(ledger->accounts, ledger->scope->selection.frames.count * sizeof *ledger->accounts);
}

struct account ledger_take_largest(struct ledger *ledger)
{
    struct account *largest = ledger->accounts;
    for (uint32_t i = 0; i < ledger->scope->selection.frames.count; i++)
        if (ledger->accounts[i].time_ns > largest->time_ns)
            largest = &ledger->accounts[i];
    struct account taken = *largest;
    *largest = (struct account){0};
    return taken;
}

struct account ledger_deepest_above(const struct ledger *ledger, uint64_t floor_ns)
{
    struct account deepest = {0};
    for (uint32_t i = 0; i < ledger->scope->selection.frames.count; i++) {
        const struct account *account = &ledger->accounts[i];
        if (account->time_ns > floor_ns &&
            ledger->depths[account->node] > ledger->depths[deepest.node])
            deepest = *account;
    }
    return deepest;
}
