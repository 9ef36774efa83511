#include "parser/index/timeline_writer.h"

#include "parser/index/chunk.h"

// A checkpoint's size is proportional to the thread's node count. Writing one after this many steps
// per node keeps them to a small share of the index, and a range query to the cost of a few whole
// trees.
enum { STEPS_PER_NODE = 8, MIN_CHECKPOINT_BLOCKS = 16 };

void timeline_writer_deinit(struct timeline_writer *timeline)
{
    for (size_t i = 0; i < timeline->threads.count; i++) {
        free(timeline->threads.items[i].blocks.items);
        free(timeline->threads.items[i].checkpoints.items);
    }
    free(timeline->threads.items);
}

static bool write_checkpoint(struct writer *out, struct thread_chunks *chunks,
                             const struct call_tree *tree, struct error *err)
{
    struct index_checkpoint checkpoint = {writer_offset(out), (uint32_t)chunks->blocks.count,
                                          (uint32_t)tree->nodes.count};
    struct triple triples[BLOCK_STEPS];
    for (size_t first = 0; first < tree->nodes.count; first += BLOCK_STEPS) {
        const struct call_node *nodes = tree->nodes.items + first;
        size_t count = min_u64(BLOCK_STEPS, tree->nodes.count - first);
        for (size_t i = 0; i < count; i++)
            triples[i] = (struct triple){nodes[i].calls, nodes[i].self_wall, nodes[i].self_cpu};
        chunk_write(out, triples, count);
    }
    return array_push(&chunks->checkpoints, err, checkpoint);
}

static struct index_block write_block(struct writer *out, const struct stack_step *steps,
                                      size_t count)
{
    // Each step's index is packed below its level or duration, so that plain min and max find the
    // shallowest and the longest step without branches.
    enum { INDEX_BITS = 10, INDEX_MASK = (1 << INDEX_BITS) - 1 };
    _Static_assert((int)BLOCK_STEPS <= (int)INDEX_MASK, "a step's index must fit");
    uint64_t lowest = (uint64_t)((int64_t)steps[0].level - INT32_MIN) << INDEX_BITS;
    uint64_t longest = 0;
    uint32_t previous_node = 0;
    struct triple triples[BLOCK_STEPS];
    for (size_t i = 0; i < count; i++) {
        const struct stack_step *before = &steps[i];
        const struct stack_step *after = &steps[i + 1];
        triples[i] =
            (struct triple){step_tag(previous_node, after->node, after->level > before->level),
                            after->wall - before->wall, after->cpu - before->cpu};
        previous_node = after->node;
        lowest =
            min_u64(lowest, (uint64_t)((int64_t)after->level - INT32_MIN) << INDEX_BITS | (i + 1));
        longest = max_u64(longest, triples[i].wall << INDEX_BITS | i);
    }
    struct index_block block = {
        .offset = writer_offset(out),
        .start_ns = steps[0].wall,
        .start_cpu_ns = steps[0].cpu,
        .start_node = steps[0].node,
        .shallowest_node = steps[lowest & INDEX_MASK].node,
        .heaviest_node = steps[longest & INDEX_MASK].node,
    };
    chunk_write(out, triples, count);
    return block;
}

static size_t blocks_since_checkpoint(const struct thread_chunks *chunks)
{
    size_t count = chunks->checkpoints.count;
    return chunks->blocks.count - (count ? chunks->checkpoints.items[count - 1].block : 0);
}

static bool take_block(void *context, const struct step_block *block, struct error *err)
{
    struct timeline_writer *timeline = context;
    while (timeline->threads.count <= block->thread_number)
        if (!array_push(&timeline->threads, err, (struct thread_chunks){0}))
            return false;
    if (timeline->totals_only)
        return true;

    struct thread_chunks *chunks = &timeline->threads.items[block->thread_number];
    if (!array_push(&chunks->blocks, err, write_block(timeline->out, block->steps, block->count)))
        return false;
    if (writer_failed(timeline->out))
        return writer_finish(timeline->out, err);
    size_t due =
        max_u64(MIN_CHECKPOINT_BLOCKS, block->tree->nodes.count * STEPS_PER_NODE / BLOCK_STEPS);
    return blocks_since_checkpoint(chunks) < due ||
           write_checkpoint(timeline->out, chunks, block->tree, err);
}

struct block_sink timeline_writer_sink(struct timeline_writer *timeline)
{
    return (struct block_sink){take_block, timeline};
}

bool timeline_writer_finish(struct timeline_writer *timeline, const struct builder *builder,
                            struct error *err)
{
    for (size_t i = 0; i < timeline->threads.count; i++) {
        struct thread_chunks *chunks = &timeline->threads.items[i];
        bool is_current = chunks->checkpoints.count && !blocks_since_checkpoint(chunks);
        if (!is_current &&
            !write_checkpoint(timeline->out, chunks, &builder->threads.items[i].tree, err))
            return false;
    }
    return true;
}
