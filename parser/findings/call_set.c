#include "parser/findings/call_set.h"

#include "parser/findings/rules.h"

// Half a million steps.
enum { EDGE_BUDGET_BLOCKS = 1024 };

static const struct index_node *nodes_of(const struct call_set *set)
{
    return set->selection->index->nodes + call_set_thread(set)->nodes.first;
}

bool call_set_init(struct call_set *set, const struct selection *selection, struct error *err)
{
    *set = (struct call_set){.selection = selection, .edge_budget_blocks = EDGE_BUDGET_BLOCKS};
    set->marks = allocate(call_set_thread(set)->nodes.count, sizeof *set->marks, err);
    return set->marks != NULL;
}

void call_set_deinit(struct call_set *set)
{
    free(set->marks);
}

void call_set_add(struct call_set *set, uint32_t node)
{
    set->marks[node] = MARK_INSIDE;
}

void call_set_finish(struct call_set *set)
{
    const struct index_node *nodes = nodes_of(set);
    uint32_t count = call_set_thread(set)->nodes.count;
    for (uint32_t i = 1; i < count; i++)
        if (call_set_has(set, nodes[i].parent) && set->marks[i] < set->marks[nodes[i].parent])
            set->marks[i] = set->marks[nodes[i].parent];
    for (uint32_t i = count; i-- > 1;)
        if (set->marks[i] != MARK_OUTSIDE && set->marks[nodes[i].parent] == MARK_OUTSIDE)
            set->marks[nodes[i].parent] = MARK_ABOVE;
}

static bool mark_methods(struct call_set *set, const char *const *patterns, enum node_mark mark,
                         struct error *err)
{
    const struct frames *frames = &set->selection->frames;
    const struct index_node *nodes = nodes_of(set);
    CLEANUP(free_pointer) bool *is_match = frames_matching(frames, patterns, err);
    if (!is_match)
        return false;
    for (uint32_t i = 1; i < call_set_thread(set)->nodes.count; i++)
        if (is_match[frame_of_method(frames, nodes[i].method)] &&
            (mark == MARK_INSIDE || call_set_has(set, i)))
            set->marks[i] = (uint8_t)mark;
    call_set_finish(set);
    return true;
}

bool call_set_init_methods(struct call_set *set, const struct selection *selection,
                           const char *const *patterns, struct error *err)
{
    return call_set_init(set, selection, err) && mark_methods(set, patterns, MARK_INSIDE, err);
}

bool call_set_split(struct call_set *set, const char *const *steps, const char *const *last_steps,
                    struct error *err)
{
    set->has_last_steps = true;
    return mark_methods(set, steps, MARK_STEP, err) &&
           mark_methods(set, last_steps, MARK_LAST_STEP, err);
}

struct block_range call_set_blocks(const struct call_set *set, uint64_t from_ns, uint64_t to_ns)
{
    const struct index *index = set->selection->index;
    const struct index_thread *thread = call_set_thread(set);
    return (struct block_range){
        index_find_block(index, thread, from_ns),
        (uint32_t)min_u64((uint64_t)index_find_block(index, thread, to_ns) + 1,
                          thread->blocks.count)};
}

uint64_t call_set_end_ns(const struct call_set *set)
{
    const struct index_thread *thread = call_set_thread(set);
    return min_u64(set->selection->query->to_ns,
                   thread->is_main ? thread_close_ns(set->selection->index, thread)
                                   : thread->end_ns);
}
