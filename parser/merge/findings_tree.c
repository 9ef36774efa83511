#include "parser/merge/findings_tree.h"

#include "parser/findings/findings.h"

#include <stdio.h>

// After a failure, `is_failed` is set and nothing more is added.
struct builder {
    struct findings_tree *tree;
    enum clock_kind clock;
    bool is_failed;
    struct error *err;
};

// Returns the new node's number.
static uint32_t add_node(struct builder *builder, uint32_t parent, struct frame frame,
                         struct times time, uint64_t calls)
{
    struct findings_tree *tree = builder->tree;
    const struct tree_node node = {
        .parent = parent, .frame = (uint32_t)tree->frame_list.count, .calls = calls, .self = time};
    builder->is_failed = builder->is_failed ||
                         !array_push(&tree->frame_list, builder->err, frame) ||
                         !array_push(&tree->nodes, builder->err, node);
    return (uint32_t)tree->nodes.count - 1;
}

static uint32_t add_label(struct builder *builder, uint32_t parent, const char *name)
{
    return add_node(builder, parent, (struct frame){name, .signature = ""}, (struct times){0}, 0);
}

static uint32_t add_topic(struct builder *builder, const char *kind, const struct rule *rule,
                          struct times time, uint64_t calls)
{
    struct findings_tree *tree = builder->tree;
    char *signature = NULL;
    if (!array_reserve(&tree->signatures, 1, builder->err) ||
        (asprintf(&signature, "%s%s", kind, rule->title) < 0 && !error_no_memory(builder->err))) {
        builder->is_failed = true;
        return 0;
    }
    tree->signatures.items[tree->signatures.count++] = signature;
    const uint32_t topic = add_node(builder, 0, (struct frame){rule->name, .signature = signature},
                                    (struct times){0}, 0);
    add_node(builder, topic, (struct frame){ROLE_TIME, .signature = ""}, time, calls);
    return topic;
}

// The times that give `ns` on the selected clock.
static struct times times_of(const struct builder *builder, uint64_t ns)
{
    return builder->clock == CLOCK_CPU ? (struct times){.cpu_ns = ns}
                                       : (struct times){.wall_ns = ns};
}

static void add_finding(struct builder *builder, const struct finding *finding)
{
    const struct rule *rule = finding->rule;
    const bool counts_calls = rule->methods || rule->sections;
    const uint32_t topic =
        add_topic(builder, rule->is_in_background ? TOPIC_BACKGROUND : TOPIC_FINDING, rule,
                  finding->time, counts_calls ? finding->calls : 0);
    add_label(builder, add_label(builder, topic, ROLE_ADVICE), finding->advice);
    const uint32_t blame = add_label(builder, topic, ROLE_BLAME);
    for (size_t i = 0; i < finding->blame.count; i++) {
        const struct share *share = &finding->blame.methods[i].share;
        add_node(builder, blame, *share->frame, times_of(builder, share->time_ns), 0);
    }
    const uint32_t inside = add_label(builder, topic, ROLE_INSIDE);
    for (size_t i = 0; i < finding->breakdown.count; i++) {
        const struct breakdown_method *method = &finding->breakdown.methods[i];
        add_node(builder, inside, *method->frame, times_of(builder, method->time_ns), 0);
    }
}

static void add_phase(struct builder *builder, const char *kind, const struct rule *rule,
                      const struct phase *phase)
{
    if (phase->status != PHASE_MISSING)
        add_topic(builder, kind, rule, phase->time, phase->status == PHASE_PARTIAL);
}

bool findings_tree_init(struct findings_tree *tree, const struct selection *selection,
                        struct error *err)
{
    static const struct rule busy = {"busy", .title = "Time outside idle"};
    static const struct rule launch = {"launch", .title = "The whole launch"};
    *tree = (struct findings_tree){0};
    struct findings findings;
    if (!findings_init(&findings, selection, err))
        return false;
    struct builder builder = {tree, selection->clock, .err = err};
    add_label(&builder, NO_INDEX, "");
    add_topic(&builder, TOPIC_BUSY, &busy, times_of(&builder, findings.busy_ns), 0);
    add_phase(&builder, TOPIC_LAUNCH, &launch, &findings.startup.whole);
    for (enum phase_kind kind = 0; kind < PHASE_COUNT; kind++)
        add_phase(&builder, TOPIC_PHASE, &phase_rules[kind], &findings.startup.phases[kind]);
    for (size_t i = 0; i < findings.count; i++)
        add_finding(&builder, &findings.items[i]);

    // Each trace's first selected thread goes below one root.
    tree->thread = (struct tree_thread){.name = "main", .is_main = true};
    tree->frames =
        (struct frames){tree->frame_list.items, .count = (uint32_t)tree->frame_list.count};
    tree->tree = (struct tree){.nodes = tree->nodes.items,
                               .count = (uint32_t)tree->nodes.count,
                               .frames = &tree->frames,
                               .threads = &tree->thread,
                               .thread_count = 1};
    return !builder.is_failed;
}

void findings_tree_deinit(struct findings_tree *tree)
{
    for (size_t i = 0; i < tree->signatures.count; i++)
        free(tree->signatures.items[i]);
    free(tree->signatures.items);
    free(tree->frame_list.items);
    free(tree->nodes.items);
}
