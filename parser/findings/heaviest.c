#include "parser/findings/heaviest.h"

#include "parser/findings/rules.h"

static const struct frame untraced_frame = {
    .name = "(outside any section)", .signature = "", .category = CATEGORY_OTHER};

// A thousand classes that load quickly are one cost, so their group gets their time.
static uint32_t owner_of(const struct scope *scope, uint32_t node)
{
    uint32_t parent = scope->tree.nodes[node].parent;
    bool is_grouped =
        parent && name_matches_any(scope_frame(scope, parent)->name, grouping_sections);
    return is_grouped ? parent : node;
}

static bool describe_section(const struct ledger *ledger, struct account account,
                             struct heavy_section *section, struct error *err)
{
    const struct scope *scope = ledger->scope;
    const struct tree_node *nodes = scope->tree.nodes;
    uint32_t parent = nodes[account.node].parent;
    *section = (struct heavy_section){
        .share = {scope_frame(scope, account.node), .time_ns = account.time_ns}};
    uint64_t callers_ns = 0;
    for (uint32_t i = 1; ledger_reaches(ledger, i); i++) {
        const struct tree_node *owner = &nodes[owner_of(scope, i)];
        if (!ledger->is_counted[i] || owner->frame != nodes[account.node].frame)
            continue;
        ledger_add_states(ledger, i, &section->states);
        if (nodes[owner->parent].frame == nodes[parent].frame)
            callers_ns += ledger_self_ns(ledger, i);
    }
    if (parent && callers_ns > account.time_ns / 2)
        section->caller = scope_frame(scope, parent);
    return scope_place(scope, account.node, &section->share.place, err);
}

static int compare_sections(const void *left, const void *right)
{
    const struct heavy_section *a = left;
    const struct heavy_section *b = right;
    int order = compare_u64(b->share.time_ns, a->share.time_ns);
    return order ? order : frame_compare(a->share.frame, b->share.frame);
}

static bool add_untraced(struct heaviest *heaviest, const struct ledger *ledger, struct error *err)
{
    struct state_times states = ledger_untraced_states(ledger);
    uint64_t time_ns = times_on_clock(ledger->scope->selection.clock, times_of_states(states));
    heaviest->total_ns += time_ns;
    if (time_ns <= heaviest->items[MAX_HEAVIEST - 1].share.time_ns)
        return true;
    heaviest->count = min_u64(heaviest->count + 1, MAX_HEAVIEST);
    struct heavy_section *last = &heaviest->items[heaviest->count - 1];
    *last = (struct heavy_section){{&untraced_frame, .time_ns = time_ns}, .states = states};
    if (!scope_place(ledger->scope, 0, &last->share.place, err))
        return false;
    qsort(heaviest->items, heaviest->count, sizeof *heaviest->items, compare_sections);
    return true;
}

bool heaviest_init(struct heaviest *heaviest, const struct scope *scope,
                   const char *const *left_out, struct error *err)
{
    *heaviest = (struct heaviest){0};
    CLEANUP(ledger_deinit) struct ledger ledger = {0};
    if (!ledger_init(&ledger, scope, err))
        return false;
    ledger_count_all_work(&ledger);
    if (!ledger_mark_methods(&ledger, left_out, false, err))
        return false;
    for (uint32_t i = 1; ledger_reaches(&ledger, i); i++) {
        uint32_t owner = owner_of(scope, i);
        account_add(ledger_account(&ledger, owner), owner, ledger_self_ns(&ledger, i));
        heaviest->total_ns += ledger_self_ns(&ledger, i);
    }
    while (heaviest->count < MAX_HEAVIEST) {
        struct account account = ledger_take_largest(&ledger);
        if (!account.time_ns)
            break;
        if (!describe_section(&ledger, account, &heaviest->items[heaviest->count++], err))
            return false;
    }
    return cancel_check(err) && (!selection_thread(&scope->selection, 0)->is_main ||
                                 add_untraced(heaviest, &ledger, err));
}
