#include "parser/findings/call_edges.h"

#include "parser/query/weights.h"

// What is left to search. One of its ends is the edge, which moves inwards.
struct search {
    const struct call_set *set;
    uint64_t from_ns;
    uint64_t to_ns;
    bool is_forward;
    bool is_over; // The edge has met a call, or there is none.
};

static uint64_t *edge_of(struct search *search)
{
    return search->is_forward ? &search->from_ns : &search->to_ns;
}

static uint64_t clamp(const struct search *search, uint64_t time_ns)
{
    return min_u64(max_u64(time_ns, search->from_ns), search->to_ns);
}

static void search_block(struct search *search, const struct decoded_block *block)
{
    for (size_t step = 0; step < block->count; step++) {
        const struct timeline_point *at =
            &block->points[search->is_forward ? step : block->count - 1 - step];
        uint64_t start_ns = clamp(search, at[0].wall_ns);
        uint64_t end_ns = clamp(search, at[1].wall_ns);
        if (start_ns < end_ns && call_set_has(search->set, at->node)) {
            *edge_of(search) = search->is_forward ? start_ns : end_ns;
            search->is_over = true;
            return;
        }
    }
}

static bool search_blocks(struct search *search, uint32_t budget_blocks, struct error *err)
{
    const struct call_set *set = search->set;
    const struct index_thread *thread = call_set_thread(set);
    struct block_range range = call_set_blocks(set, search->from_ns, search->to_ns);
    for (uint32_t i = 0; i < range.end - range.first; i++) {
        uint32_t block = search->is_forward ? range.first + i : range.end - 1 - i;
        if (call_set_block_mark(set, block) != MARK_ABOVE &&
            !call_set_has(set, call_set_block_start(set, block).node))
            continue;
        if (!budget_blocks--) {
            *edge_of(search) =
                clamp(search, call_set_block_start(set, block + !search->is_forward).wall_ns);
            return true;
        }
        struct decoded_block decoded;
        if (!index_decode_block(set->selection->index, thread, block, &decoded, err))
            return false;
        search_block(search, &decoded);
        if (search->is_over)
            return true;
    }
    if (search->is_forward && call_set_has(set, thread->end_node))
        search->from_ns = clamp(search, thread->end_ns);
    search->is_over = true;
    return true;
}

static bool holds_call(const struct call_set *set, uint64_t from_ns, uint64_t to_ns,
                       bool *holds_out, struct error *err)
{
    const struct index_thread *thread = call_set_thread(set);
    CLEANUP(free_pointer)
    struct tree_node *nodes = allocate(thread->nodes.count, sizeof *nodes, err);
    if (!nodes || !weights_add(set->selection->index, thread, from_ns, to_ns, nodes, err))
        return false;
    *holds_out = false;
    for (uint32_t i = 0; i < thread->nodes.count; i++)
        *holds_out |= call_set_has(set, i) && nodes[i].self.wall_ns;
    return true;
}

// Halves the search until the budget would cover it. A range query costs the same at any length.
static bool bisect(struct search *search, struct error *err)
{
    const struct call_set *set = search->set;
    struct block_range range = call_set_blocks(set, search->from_ns, search->to_ns);
    while (range.end - range.first > max_u64(set->edge_budget_blocks, 1)) {
        uint32_t middle = range.first + (range.end - range.first) / 2;
        uint64_t middle_ns = clamp(search, call_set_block_start(set, middle).wall_ns);
        bool is_near;
        if (!holds_call(set, min_u64(*edge_of(search), middle_ns),
                        max_u64(*edge_of(search), middle_ns), &is_near, err))
            return false;
        if (is_near == search->is_forward) {
            range.end = middle;
            search->to_ns = middle_ns;
        } else {
            range.first = middle;
            search->from_ns = middle_ns;
        }
    }
    return true;
}

bool call_set_find_edge(const struct call_set *set, enum edge_accuracy accuracy, uint64_t *edge_ns,
                        uint64_t other_ns, struct error *err)
{
    struct search search = {.set = set,
                            .from_ns = min_u64(*edge_ns, other_ns),
                            .to_ns = max_u64(*edge_ns, other_ns),
                            .is_forward = *edge_ns < other_ns};
    if (!search_blocks(&search, set->edge_budget_blocks, err))
        return false;
    if (!search.is_over && accuracy == EDGE_EXACT &&
        !(bisect(&search, err) && search_blocks(&search, UINT32_MAX, err)))
        return false;
    *edge_ns = *edge_of(&search);
    return true;
}

bool call_set_find_extent(const struct call_set *set, uint64_t *from_ns_out, uint64_t *to_ns_out,
                          struct error *err)
{
    const struct index_thread *thread = call_set_thread(set);
    uint64_t from_ns = set->selection->query->from_ns;
    uint64_t to_ns = max_u64(call_set_end_ns(set), from_ns);
    bool lasts_to_end = to_ns > thread->end_ns && call_set_has(set, thread->end_node);
    if (!call_set_find_edge(set, EDGE_ROUGH, &from_ns, to_ns, err) ||
        (!lasts_to_end && !call_set_find_edge(set, EDGE_ROUGH, &to_ns, from_ns, err)))
        return false;
    *from_ns_out = from_ns;
    *to_ns_out = to_ns;
    return true;
}
