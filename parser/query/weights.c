#include "parser/query/weights.h"

#include "parser/base/cancel.h"
#include "parser/index/blocks.h"
#include "parser/index/chunk.h"

// Weights are multiplied by one of these. Unsigned sums may wrap around in between, but the final
// ones are right.
#define ADD UINT64_C(1)
#define SUBTRACT UINT64_MAX

struct weighing {
    const struct index *index;
    const struct index_thread *thread;
    struct tree_node *nodes;
    struct error *err;
};

// Converts a chunk's ticks to signed nanoseconds.
struct factors {
    uint64_t signed_tick_ns;
    bool has_wall; // If not, the CPU time is where the wall time would be.
};

static struct factors factors_of(const struct index *index, uint64_t sign)
{
    return (struct factors){sign * index->metadata.tick_ns, index->metadata.has_wall};
}

static inline void add_self(struct tree_node *node, struct triple triple, struct factors factors)
{
    node->self.wall_ns += factors.signed_tick_ns * triple.wall;
    node->self.cpu_ns += factors.signed_tick_ns * (factors.has_wall ? triple.cpu : triple.wall);
}

static bool add_checkpoint(const struct weighing *weighing,
                           const struct index_checkpoint *checkpoint, uint64_t sign)
{
    const struct index *index = weighing->index;
    const uint32_t *node_numbers = index->node_numbers + weighing->thread->nodes.first;
    const struct factors factors = factors_of(index, sign);
    uint64_t offset = checkpoint->offset;
    for (size_t done = 0; done < checkpoint->node_count;) {
        if (!cancel_check(weighing->err))
            return false;
        struct triple exceptions[BLOCK_STEPS];
        struct chunk_cursor chunk = chunk_open(index->file, index->chunks_end, &offset, exceptions);
        if (!chunk_has_more(&chunk) || chunk_count_left(&chunk) > checkpoint->node_count - done)
            return error_bad_index(weighing->err, "checkpoint");
        while (chunk_has_more(&chunk)) {
            struct triple triple = chunk_take(&chunk);
            struct tree_node *node = &weighing->nodes[node_numbers[done++]];
            node->calls += sign * triple.tag;
            add_self(node, triple, factors);
        }
    }
    return true;
}

// Adds the part of a block that lies before `end_ns`.
static bool add_block_until(const struct weighing *weighing, uint32_t block, uint64_t end_ns,
                            uint64_t sign)
{
    struct decoded_block decoded;
    if (!index_decode_block(weighing->index, weighing->thread, block, &decoded, weighing->err))
        return false;
    for (const struct timeline_point *before = decoded.points;
         before < decoded.points + decoded.count; before++) {
        const struct timeline_point *after = before + 1;
        struct times *self = &weighing->nodes[before->node].self;
        if (UNLIKELY(after->wall_ns >= end_ns)) {
            self->wall_ns += sign * saturating_sub(end_ns, before->wall_ns);
            self->cpu_ns += sign * (interpolate_cpu_ns(before, after, end_ns) - before->cpu_ns);
            break;
        }
        self->wall_ns += sign * (after->wall_ns - before->wall_ns);
        self->cpu_ns += sign * (after->cpu_ns - before->cpu_ns);
        weighing->nodes[after->node].calls += sign * after->enters;
    }
    return true;
}

// Most of a range query's time goes here. It needs only the gaps between steps, so it takes them
// from the chunk as they are.
static bool add_block(const struct weighing *weighing, uint32_t block, uint64_t sign)
{
    const struct index *index = weighing->index;
    const struct index_block *stored = &index->blocks[weighing->thread->blocks.first + block];
    const uint32_t *node_numbers = index->node_numbers + weighing->thread->nodes.first;
    const uint32_t node_count = weighing->thread->nodes.count;
    const struct factors factors = factors_of(index, sign);
    struct triple exceptions[BLOCK_STEPS];
    uint64_t offset = stored->offset;
    struct chunk_cursor chunk = chunk_open(index->file, index->chunks_end, &offset, exceptions);
    if (!chunk_has_more(&chunk))
        return error_bad_index(weighing->err, "timeline");

    struct tree_node *const nodes = weighing->nodes;
    struct tree_node *top = &nodes[stored->start_node];
    uint32_t number = 0;
    while (chunk_has_more(&chunk)) {
        struct triple triple = chunk_take(&chunk);
        add_self(top, triple, factors);
        number = node_after_tag(number, triple.tag);
        if (UNLIKELY(number >= node_count))
            return error_bad_index(weighing->err, "timeline");
        top = &nodes[node_numbers[number]];
        top->calls += sign * tag_enters(triple.tag);
    }
    return true;
}

// Adds the blocks from `first` up to `end`, or takes away those from `end` up to `first`.
static bool replay(const struct weighing *weighing, uint32_t first, uint32_t end, uint64_t sign)
{
    uint64_t direction = first <= end ? sign : sign * SUBTRACT;
    for (uint64_t block = min_u64(first, end); block < max_u64(first, end); block++)
        if (!cancel_check(weighing->err) || !add_block(weighing, (uint32_t)block, direction))
            return false;
    return true;
}

static uint32_t distance(uint32_t a, uint32_t b)
{
    return a > b ? a - b : b - a;
}

// If the thread's start is nearer than any checkpoint, this returns an empty one for the start.
static struct index_checkpoint nearest_checkpoint(const struct weighing *weighing, uint32_t block)
{
    struct index_checkpoint nearest = {0};
    const struct index_checkpoint *checkpoints =
        weighing->index->checkpoints + weighing->thread->checkpoints.first;
    for (uint32_t i = 0; i < weighing->thread->checkpoints.count; i++)
        if (distance(checkpoints[i].block, block) < distance(nearest.block, block))
            nearest = checkpoints[i];
    return nearest;
}

static bool add_whole_blocks(const struct weighing *weighing, uint32_t first, uint32_t end)
{
    struct index_checkpoint near_first = nearest_checkpoint(weighing, first);
    struct index_checkpoint near_end = nearest_checkpoint(weighing, end);
    uint64_t cost_in_blocks = (uint64_t)distance(near_first.block, first) +
                              distance(near_end.block, end) +
                              ((uint64_t)near_first.node_count + near_end.node_count) / BLOCK_STEPS;
    if (end - first <= cost_in_blocks)
        return replay(weighing, first, end, ADD);
    return add_checkpoint(weighing, &near_end, ADD) && replay(weighing, near_end.block, end, ADD) &&
           add_checkpoint(weighing, &near_first, SUBTRACT) &&
           replay(weighing, near_first.block, first, SUBTRACT);
}

bool weights_add(const struct index *index, const struct index_thread *thread, uint64_t from_ns,
                 uint64_t to_ns, struct tree_node *nodes, struct error *err)
{
    struct weighing weighing = {index, thread, nodes, err};
    if (from_ns <= thread->start_ns && to_ns > thread->end_ns)
        return add_checkpoint(
            &weighing,
            &index->checkpoints[thread->checkpoints.first + thread->checkpoints.count - 1], ADD);
    if (!index->metadata.has_timeline)
        return error_bad_index(err, "no timeline");

    uint32_t first = index_find_block(index, thread, from_ns);
    uint32_t last = index_find_block(index, thread, to_ns);
    return add_whole_blocks(&weighing, first, last) &&
           (last == thread->blocks.count || add_block_until(&weighing, last, to_ns, ADD)) &&
           (first == thread->blocks.count || add_block_until(&weighing, first, from_ns, SUBTRACT));
}
