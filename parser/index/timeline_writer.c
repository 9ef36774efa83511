#include "parser/index/timeline_writer.h"

#include "parser/index/chunk.h"

// A checkpoint's size is proportional to the thread's node count. Writing one after this many steps
// per node keeps them to a small share of the index, and a range query to the cost of a few whole
// trees.
enum { STEPS_PER_NODE = 8, MIN_CHECKPOINT_BLOCKS = 16 };

void timeline_writer_init(struct timeline_writer *timeline, struct writer *out,
                          enum index_detail detail)
{
    *timeline = (struct timeline_writer){detail, PTHREAD_MUTEX_INITIALIZER, .out = out};
}

void timeline_writer_deinit(struct timeline_writer *timeline)
{
    for (size_t i = 0; i < timeline->threads.count; i++) {
        free(timeline->threads.items[i].blocks.items);
        free(timeline->threads.items[i].checkpoints.items);
    }
    free(timeline->threads.items);
    pthread_mutex_destroy(&timeline->mutex);
}

static bool write_checkpoint(struct writer *out, struct thread_chunks *chunks,
                             const struct call_tree *tree, struct error *err)
{
    struct index_checkpoint checkpoint = {writer_offset(out), (uint32_t)chunks->blocks.count,
                                          (uint32_t)tree->nodes.count};
    for (size_t first = 0; first < tree->nodes.count; first += BLOCK_STEPS) {
        const struct call_node *nodes = tree->nodes.items + first;
        size_t count = min_u64(BLOCK_STEPS, tree->nodes.count - first);
        struct chunk chunk;
        struct chunk_end end = chunk_start(&chunk);
        for (size_t i = 0; i < count; i++)
            chunk_add(&end, (struct triple){nodes[i].calls, nodes[i].self_wall, nodes[i].self_cpu});
        chunk_seal(&chunk, end);
        chunk_write(out, &chunk);
    }
    return array_push(&chunks->checkpoints, err, checkpoint);
}

// The result has no offset yet.
static struct index_block encode_block(struct chunk *chunk_out, const struct step_block *block)
{
    const struct stack_step *steps = block->steps;
    const struct stack_step *last = steps + block->count;
    const struct stack_step *shallowest = steps;
    const struct stack_step *heaviest = steps;
    uint64_t longest_gap = 0;
    uint32_t previous_node = 0;
    struct chunk_end end = chunk_start(chunk_out);
    const struct record *record = block->records->records;
    for (const struct stack_step *before = steps; before < last; before++, record++) {
        struct ticks gaps = record_take_gaps(&record);
        struct stack_step after = before[1];
        uint64_t tag = step_tag(previous_node, after.node, after.level > before->level);
        previous_node = after.node;
        if (UNLIKELY(after.level < shallowest->level))
            shallowest = before + 1;
        if (UNLIKELY(gaps.wall > longest_gap)) {
            longest_gap = gaps.wall;
            heaviest = before;
        }
        chunk_add(&end, (struct triple){tag, gaps.wall, gaps.cpu});
    }
    chunk_seal(chunk_out, end);
    return (struct index_block){
        .start_ns = block->records->start.wall,
        .start_cpu_ns = block->records->start.cpu,
        .start_node = steps->node,
        .shallowest_node = shallowest->node,
        .heaviest_node = heaviest->node,
    };
}

static size_t blocks_since_checkpoint(const struct thread_chunks *chunks)
{
    size_t count = chunks->checkpoints.count;
    return chunks->blocks.count - (count ? chunks->checkpoints.items[count - 1].block : 0);
}

static bool count_threads(struct timeline_writer *timeline, size_t count, struct error *err)
{
    while (timeline->threads.count < count)
        if (!array_push(&timeline->threads, err, (struct thread_chunks){0}))
            return false;
    return true;
}

static bool write_block(struct timeline_writer *timeline, const struct step_block *block,
                        struct index_block summary, struct chunk *chunk, struct error *err)
{
    if (!count_threads(timeline, (size_t)block->records->thread_number + 1, err))
        return false;
    struct thread_chunks *chunks = &timeline->threads.items[block->records->thread_number];
    summary.offset = writer_offset(timeline->out);
    chunk_write(timeline->out, chunk);
    if (!array_push(&chunks->blocks, err, summary))
        return false;
    if (writer_failed(timeline->out))
        return writer_finish(timeline->out, err);
    size_t due =
        max_u64(MIN_CHECKPOINT_BLOCKS, block->tree->nodes.count * STEPS_PER_NODE / BLOCK_STEPS);
    return timeline->detail != DETAIL_RANGES || blocks_since_checkpoint(chunks) < due ||
           write_checkpoint(timeline->out, chunks, block->tree, err);
}

static bool take_block(void *context, const struct step_block *block, struct error *err)
{
    struct timeline_writer *timeline = context;
    if (timeline->detail == DETAIL_TOTALS)
        return true;
    struct chunk chunk;
    struct index_block summary = encode_block(&chunk, block);
    pthread_mutex_lock(&timeline->mutex);
    bool is_written = write_block(timeline, block, summary, &chunk, err);
    pthread_mutex_unlock(&timeline->mutex);
    return is_written;
}

struct block_sink timeline_writer_sink(struct timeline_writer *timeline)
{
    return (struct block_sink){take_block, timeline};
}

bool timeline_writer_finish(struct timeline_writer *timeline, const struct builder *builder,
                            struct error *err)
{
    if (!count_threads(timeline, builder->threads.count, err))
        return false;
    for (size_t i = 0; i < timeline->threads.count; i++) {
        struct thread_chunks *chunks = &timeline->threads.items[i];
        bool is_current = chunks->checkpoints.count && !blocks_since_checkpoint(chunks);
        if (!is_current &&
            !write_checkpoint(timeline->out, chunks, &builder->threads.items[i]->tree, err))
            return false;
    }
    return true;
}
