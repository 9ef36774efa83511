// Findings that add up many calls: those of each rule, and the time that no rule explains.
#include "parser/findings/finding_steps.h"

// Less of the busy time than this is not worth a finding of its own.
enum { MIN_UNEXPLAINED_PERCENT = 5 };

// The runtime has a thread or two for each background task.
enum { MAX_BACKGROUND_THREADS = 16 };

// A finding of all that the ledger counts. Calls are those of the outermost counted nodes.
static struct finding sum_counted(const struct ledger *ledger, const struct rule *rule)
{
    const struct tree *tree = &ledger->scope->tree;
    struct finding finding = finding_start(&ledger->scope->selection, rule);
    finding.is_sum = true;
    for (uint32_t i = 1; ledger_reaches(ledger, i); i++) {
        if (!ledger->is_counted[i])
            continue;
        times_add(&finding.time, tree->nodes[i].self);
        ledger_add_states(ledger, i, &finding.states);
        if (!ledger->is_counted[tree->nodes[i].parent])
            finding.calls += tree->nodes[i].calls;
    }
    return finding;
}

// A section that is to blame is often also where the time is spent, and once is enough.
static void drop_blamed_sections(struct finding *finding)
{
    struct breakdown *breakdown = &finding->breakdown;
    size_t kept = 0;
    for (size_t i = 0; i < breakdown->count; i++) {
        bool is_blamed = false;
        for (size_t j = 0; j < finding->blame.count; j++)
            is_blamed |= finding->blame.methods[j].share.frame == breakdown->methods[i].frame;
        if (!is_blamed)
            breakdown->methods[kept++] = breakdown->methods[i];
    }
    breakdown->count = kept;
}

// Replaces `*finding` if the rule matches more time in this ledger.
static bool find_cost(const struct findings *findings, struct ledger *ledger,
                      const struct rule *rule, struct finding *finding, struct error *err)
{
    const struct selection *selection = &ledger->scope->selection;
    memset(ledger->is_counted, false, ledger->scope->tree.count);
    if (!ledger_mark_methods(ledger, rule_patterns(rule, selection->index), true, err))
        return false;
    struct finding found = sum_counted(ledger, rule);
    if (times_on_clock(selection->clock, found.time) <=
        times_on_clock(selection->clock, finding->time))
        return true;
    *finding = found;
    if (findings->has_times_only)
        return true;
    ledger_add_up(ledger);
    const bool has_sections = selection->index->source == SOURCE_SECTIONS;
    if (rule->framework_advice && !has_sections && ledger_is_all_by_framework(ledger))
        finding->advice = rule->framework_advice;
    if (!blame_init(&finding->blame, ledger, BLAME_CALLERS, err) ||
        !breakdown_init_rule(&finding->breakdown, ledger, rule, err))
        return false;
    if (!has_sections)
        return true;
    drop_blamed_sections(finding);
    return peers_init(&finding->peers, selection, rule->wait_kinds, err);
}

static bool thread_has_match(const struct selection *selection, uint32_t thread,
                             const bool *is_match)
{
    const struct index_slice nodes = selection->index->threads[thread].nodes;
    for (uint32_t i = nodes.first + 1; i < nodes.first + nodes.count; i++)
        if (is_match[frame_of_method(&selection->frames, selection->index->nodes[i].method)])
            return true;
    return false;
}

// The cost on whichever other thread has most of it.
static bool find_background_cost(const struct findings *findings, const struct selection *selection,
                                 const struct rule *rule, struct finding *finding,
                                 struct error *err)
{
    CLEANUP(free_pointer) bool *is_match = frames_matching(&selection->frames, rule->sections, err);
    if (!is_match)
        return false;
    size_t left = MAX_BACKGROUND_THREADS;
    for (uint32_t i = 0; left && i < selection->index->counts[SECTION_THREADS]; i++) {
        if (selection->index->threads[i].is_main || !thread_has_match(selection, i, is_match))
            continue;
        left--;
        CLEANUP(scope_deinit) struct scope scope = {0};
        CLEANUP(ledger_deinit) struct ledger ledger = {0};
        if (!scope_init_thread(&scope, selection, i, selection->query->from_ns,
                               selection->query->to_ns, err) ||
            !ledger_init(&ledger, &scope, err) || !find_cost(findings, &ledger, rule, finding, err))
            return false;
    }
    return true;
}

static bool add_cost(struct findings *findings, struct ledger *ledger, const struct rule *rule,
                     struct error *err)
{
    const struct selection *selection = &ledger->scope->selection;
    if (!rule_patterns(rule, selection->index) ||
        (rule->is_only_for_main && !findings->thread->is_main))
        return true;
    struct finding finding = {.rule = rule};
    if (!(rule->is_in_background && findings->thread->is_main
              ? find_background_cost(findings, selection, rule, &finding, err)
              : find_cost(findings, ledger, rule, &finding, err)))
        return false;
    findings_insert(findings, selection->clock, &finding);
    return true;
}

static bool add_untraced(struct findings *findings, const struct ledger *ledger, struct error *err)
{
    const struct selection *selection = &ledger->scope->selection;
    struct finding finding = finding_start(selection, &untraced_rule);
    finding.states = ledger_untraced_states(ledger);
    finding.time = times_of_states(finding.states);
    findings->busy_ns += times_on_clock(selection->clock, finding.time);
    if (!scope_place(ledger->scope, 0, &finding.blame.place, err))
        return false;
    findings_insert(findings, selection->clock, &finding);
    return true;
}

bool findings_add_costs(struct findings *findings, struct ledger *ledger, struct error *err)
{
    ledger_count_all_work(ledger);
    findings->busy_ns =
        times_on_clock(ledger->scope->selection.clock, sum_counted(ledger, &unexplained_rule).time);
    for (size_t i = 0; i < COST_RULE_COUNT; i++)
        if (!add_cost(findings, ledger, &cost_rules[i], err))
            return false;
    return add_untraced(findings, ledger, err);
}

bool findings_add_unexplained(struct findings *findings, struct ledger *ledger, struct error *err)
{
    ledger_count_all_work(ledger);
    for (size_t i = 0; i < COST_RULE_COUNT; i++)
        if (!ledger_mark_methods(
                ledger, rule_patterns(&cost_rules[i], ledger->scope->selection.index), false, err))
            return false;
    struct finding finding = sum_counted(ledger, &unexplained_rule);
    finding.calls = 0;
    findings->unexplained_ns = times_on_clock(ledger->scope->selection.clock, finding.time);
    if (findings->unexplained_ns <= scale_u64(findings->busy_ns, MIN_UNEXPLAINED_PERCENT, 100))
        return true;
    if (!findings->has_times_only && !finding_explain(&finding, ledger, err))
        return false;
    findings->items[findings->count++] = finding;
    return true;
}
