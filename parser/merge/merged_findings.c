#include "parser/merge/merged_findings.h"

#include "parser/merge/findings_tree.h"
#include "parser/merge/trace_times.h"

#define FOR_EACH_CHILD(child, tree, parent)                                                        \
    for (uint32_t child = (parent) + 1; (child) < (tree)->nodes[parent].end;                       \
         (child) = (tree)->nodes[child].end)

struct reader {
    const struct tree *tree;
    const struct spread *spreads; // By node.
    const uint64_t *surpluses_ns; // By node, in its self time.
};

static const struct frame *frame_at(const struct reader *reader, uint32_t node)
{
    return &reader->tree->frames->items[reader->tree->nodes[node].frame];
}

static uint64_t self_ns(const struct reader *reader, uint32_t node)
{
    return tree_summed_ns(reader->tree, reader->tree->nodes[node].self, reader->surpluses_ns[node]);
}

// In under a tenth of the traces, or in a minority so small that one hung phone decides its median.
static bool is_rare(const struct tree *tree, const struct spread *spread)
{
    const size_t count = tree->merged->set->trace_count;
    return 10 * spread->traces < count || (spread->traces < 3 && 2 * spread->traces <= count);
}

static int compare_typical_costs(const struct tree *tree, const struct spread *a,
                                 const struct spread *b)
{
    const int order = is_rare(tree, a) - is_rare(tree, b);
    return order ? order : compare_u64(b->p50_ns * b->traces, a->p50_ns * a->traces);
}

static bool share_ranks_before(const struct tree *tree, const struct merged_share *a,
                               const struct merged_share *b)
{
    const int order = compare_typical_costs(tree, &a->spread, &b->spread);
    return (order ? order : frame_compare(a->frame, b->frame)) < 0;
}

static void read_shares(const struct reader *reader, uint32_t role, struct merged_shares *shares)
{
    const struct tree *tree = reader->tree;
    FOR_EACH_CHILD (node, tree, role) {
        const struct merged_share share = {frame_at(reader, node), self_ns(reader, node),
                                           reader->spreads[node]};
        size_t place = shares->count;
        shares->count = min_u64(place + 1, MAX_SHARES);
        for (; place && share_ranks_before(tree, &share, &shares->items[place - 1]); place--)
            if (place < MAX_SHARES)
                shares->items[place] = shares->items[place - 1];
        if (place < MAX_SHARES)
            shares->items[place] = share;
    }
}

static const char *most_common_advice(const struct reader *reader, uint32_t role)
{
    uint32_t best = role + 1;
    FOR_EACH_CHILD (node, reader->tree, role) {
        const int order = compare_u64(reader->spreads[best].traces, reader->spreads[node].traces);
        if ((order ? order : frame_compare(frame_at(reader, node), frame_at(reader, best))) < 0)
            best = node;
    }
    return frame_at(reader, best)->name;
}

static struct merged_finding read_topic(const struct reader *reader, uint32_t topic)
{
    const struct frame *frame = frame_at(reader, topic);
    struct merged_finding finding = {
        .rule = frame->name,
        .title = strchr(frame->signature, ':') + 1,
        .is_in_background = text_starts_with(frame->signature, TOPIC_BACKGROUND),
    };
    FOR_EACH_CHILD (node, reader->tree, topic) {
        const char *role = frame_at(reader, node)->name;
        if (strcmp(role, ROLE_TIME) == 0) {
            finding.time = reader->tree->nodes[node].self;
            finding.time_ns = self_ns(reader, node);
            finding.calls = reader->tree->nodes[node].calls;
            finding.spread = reader->spreads[node];
        } else if (strcmp(role, ROLE_ADVICE) == 0) {
            finding.advice = most_common_advice(reader, node);
        } else {
            read_shares(reader, node,
                        strcmp(role, ROLE_BLAME) == 0 ? &finding.blame : &finding.inside);
        }
    }
    return finding;
}

static bool add_topic(struct merged_findings *findings, const struct reader *reader, uint32_t topic,
                      struct error *err)
{
    const char *kind = frame_at(reader, topic)->signature;
    const struct merged_finding finding = read_topic(reader, topic);
    if (text_starts_with(kind, TOPIC_BUSY)) {
        findings->busy = finding;
    } else if (text_starts_with(kind, TOPIC_LAUNCH)) {
        findings->launch = finding;
    } else if (text_starts_with(kind, TOPIC_PHASE)) {
        for (enum phase_kind phase = 0; phase < PHASE_COUNT; phase++)
            if (strcmp(phase_rules[phase].name, finding.rule) == 0)
                findings->phases[phase] = finding;
    } else {
        return array_push(&findings->list, err, finding);
    }
    return true;
}

static int rank_of_kind(const struct merged_finding *finding)
{
    return strcmp(finding->rule, unexplained_rule.name) == 0 ? 2 : finding->is_in_background;
}

static int compare_findings(const void *left, const void *right, void *context)
{
    const struct merged_finding *a = left;
    const struct merged_finding *b = right;
    const struct merged_tree *merged = context;
    const enum method_order by = merged->query.order;
    int order = order_is_by_spread(by) ? spread_compare(&a->spread, &b->spread, by)
                                       : rank_of_kind(a) - rank_of_kind(b);
    order = order ? order : compare_typical_costs(&merged->tree, &a->spread, &b->spread);
    return order ? order : strcmp(a->rule, b->rule);
}

bool merged_findings_init(struct merged_findings *findings, const struct merged_tree *merged,
                          struct error *err)
{
    *findings = (struct merged_findings){0};
    const struct tree *tree = &merged->tree;
    CLEANUP(free_pointer) uint32_t *group_of = group_each_node(tree, err);
    CLEANUP(free_pointer)
    struct spread *spreads = group_of ? spreads_find(merged, group_of, tree->count, err) : NULL;
    CLEANUP(free_pointer)
    uint64_t *surpluses_ns = spreads ? allocate(tree->count, sizeof *surpluses_ns, err) : NULL;
    if (surpluses_ns == NULL)
        return false;
    CLEANUP(surplus_notes_deinit) struct surplus_notes notes = {.tree = tree};
    for (uint32_t i = 0; i < tree->count; i++)
        surplus_notes_add(&notes, &surpluses_ns[i], i, NODE_SELF);
    if (!surplus_notes_settle(&notes, err))
        return false;
    const struct reader reader = {tree, spreads, surpluses_ns};
    FOR_EACH_CHILD (topic, tree, 0) {
        if (!add_topic(findings, &reader, topic, err))
            return false;
    }
    if (findings->list.count)
        qsort_r(findings->list.items, findings->list.count, sizeof *findings->list.items,
                compare_findings, (void *)merged);
    return true;
}

void merged_findings_deinit(struct merged_findings *findings)
{
    free(findings->list.items);
}
