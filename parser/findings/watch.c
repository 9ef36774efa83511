#include "parser/findings/watch.h"

// Half a million steps.
enum { EDGE_BUDGET_BLOCKS = 1024 };

bool watch_init(struct watch *watch, const struct selection *selection, struct error *err)
{
    watch->selection = selection;
    watch->edge_budget_blocks = EDGE_BUDGET_BLOCKS;
    watch->marks = allocate(watched_thread(watch)->nodes.count, sizeof *watch->marks, err);
    return watch->marks != NULL;
}

void watch_deinit(struct watch *watch)
{
    free(watch->marks);
}

void watch_add(struct watch *watch, uint32_t node)
{
    watch->marks[node] = MARK_INSIDE;
}

void watch_seal(struct watch *watch)
{
    const struct index_slice slice = watched_thread(watch)->nodes;
    const struct index_node *nodes = watch->selection->index->nodes + slice.first;
    for (uint32_t i = 1; i < slice.count; i++)
        watch->marks[i] |= watch->marks[nodes[i].parent] & MARK_INSIDE;
    for (uint32_t i = slice.count; i-- > 1;)
        if (watch->marks[i] && !watch->marks[nodes[i].parent])
            watch->marks[nodes[i].parent] = MARK_ABOVE;
}

struct block_range blocks_between(const struct watch *watch, uint64_t from_ns, uint64_t to_ns)
{
    const struct index *index = watch->selection->index;
    const struct index_thread *thread = watched_thread(watch);
    return (struct block_range){
        find_block(index, thread, from_ns),
        (uint32_t)min_u64((uint64_t)find_block(index, thread, to_ns) + 1, thread->blocks.count)};
}

uint64_t watch_end_ns(const struct watch *watch)
{
    const struct index_thread *thread = watched_thread(watch);
    return min_u64(watch->selection->query->to_ns,
                   thread->is_main ? thread_close_ns(watch->selection->index, thread)
                                   : thread->end_ns);
}
