#include "parser/query/weights.h"

#include "parser/index/blocks.h"
#include "parser/index/chunk.h"

// Weights are multiplied by these. Sums wrap on the way and come out right.
#define ADD UINT64_C(1)
#define SUBTRACT UINT64_MAX

struct scale {
    const struct index *index;
    const struct index_thread *thread;
    struct tree_node *nodes;
    struct error *err;
};

// From the ticks of a chunk to signed nanoseconds.
struct factors {
    uint64_t signed_tick_ns;
    bool has_wall; // If not, the CPU time is where the wall time would be.
};

static struct factors factors_of(const struct index *index, uint64_t sign)
{
    return (struct factors){sign * index->facts.tick_ns, index->facts.has_wall};
}

static inline void add_self(struct tree_node *node, const struct triple *triple,
                            struct factors factors)
{
    node->self.wall_ns += factors.signed_tick_ns * triple->wall;
    node->self.cpu_ns += factors.signed_tick_ns * (factors.has_wall ? triple->cpu : triple->wall);
}

static bool add_checkpoint(const struct scale *scale, const struct index_checkpoint *checkpoint,
                           uint64_t sign)
{
    const struct index *index = scale->index;
    const uint32_t *node_numbers = index->node_numbers + scale->thread->nodes.first;
    const struct factors factors = factors_of(index, sign);
    uint64_t offset = checkpoint->offset;
    for (size_t done = 0; done < checkpoint->node_count;) {
        struct triple triples[BLOCK_STEPS];
        size_t count = chunk_read(index->file, index->chunks_end, &offset, triples);
        if (!count || count > checkpoint->node_count - done)
            return error_bad_index(scale->err, "checkpoint");
        for (size_t i = 0; i < count; i++) {
            struct tree_node *node = &scale->nodes[node_numbers[done++]];
            node->calls += sign * triples[i].tag;
            add_self(node, &triples[i], factors);
        }
    }
    return true;
}

// Adds the part of a block that lies before `end_ns`.
static bool add_block_until(const struct scale *scale, uint32_t block, uint64_t end_ns,
                            uint64_t sign)
{
    struct decoded_block decoded;
    if (!decode_block(scale->index, scale->thread, block, &decoded, scale->err))
        return false;
    for (const struct moment *before = decoded.moments; before < decoded.moments + decoded.count;
         before++) {
        const struct moment *after = before + 1;
        struct times *self = &scale->nodes[before->node].self;
        if (UNLIKELY(after->wall_ns >= end_ns)) {
            self->wall_ns += sign * excess_u64(end_ns, before->wall_ns);
            self->cpu_ns += sign * (cpu_between(before, after, end_ns) - before->cpu_ns);
            break;
        }
        self->wall_ns += sign * (after->wall_ns - before->wall_ns);
        self->cpu_ns += sign * (after->cpu_ns - before->cpu_ns);
        scale->nodes[after->node].calls += sign * after->enters;
    }
    return true;
}

// Most of a range query's time goes here. It needs only the gaps between steps, so it takes them
// from the chunk as they are.
static bool add_block(const struct scale *scale, uint32_t block, uint64_t sign)
{
    const struct index *index = scale->index;
    const struct index_block *stored = &index->blocks[scale->thread->blocks.first + block];
    const uint32_t *node_numbers = index->node_numbers + scale->thread->nodes.first;
    const uint32_t node_count = scale->thread->nodes.count;
    const struct factors factors = factors_of(index, sign);
    struct triple triples[BLOCK_STEPS];
    uint64_t offset = stored->offset;
    size_t count = chunk_read(index->file, index->chunks_end, &offset, triples);

    struct tree_node *const nodes = scale->nodes;
    struct tree_node *top = &nodes[stored->start_node];
    uint32_t number = 0;
    for (size_t i = 0; i < count; i++) {
        add_self(top, &triples[i], factors);
        number = node_after_tag(number, triples[i].tag);
        if (UNLIKELY(number >= node_count))
            return error_bad_index(scale->err, "timeline");
        top = &nodes[node_numbers[number]];
        top->calls += sign * tag_enters(triples[i].tag);
    }
    return count || error_bad_index(scale->err, "timeline");
}

// Adds the blocks from `first` up to `end`, or takes away those from `end` up to `first`.
static bool replay(const struct scale *scale, uint32_t first, uint32_t end, uint64_t sign)
{
    uint64_t direction = first <= end ? sign : sign * SUBTRACT;
    for (uint64_t block = min_u64(first, end); block < max_u64(first, end); block++)
        if (!add_block(scale, (uint32_t)block, direction))
            return false;
    return true;
}

static uint32_t distance(uint32_t a, uint32_t b)
{
    return a > b ? a - b : b - a;
}

// The one with no nodes, before the first block, if no other is nearer.
static struct index_checkpoint nearest_checkpoint(const struct scale *scale, uint32_t block)
{
    struct index_checkpoint nearest = {0};
    const struct index_checkpoint *checkpoints =
        scale->index->checkpoints + scale->thread->checkpoints.first;
    for (uint32_t i = 0; i < scale->thread->checkpoints.count; i++)
        if (distance(checkpoints[i].block, block) < distance(nearest.block, block))
            nearest = checkpoints[i];
    return nearest;
}

static bool add_whole_blocks(const struct scale *scale, uint32_t first, uint32_t end)
{
    struct index_checkpoint near_first = nearest_checkpoint(scale, first);
    struct index_checkpoint near_end = nearest_checkpoint(scale, end);
    uint64_t cost_in_blocks = (uint64_t)distance(near_first.block, first) +
                              distance(near_end.block, end) +
                              ((uint64_t)near_first.node_count + near_end.node_count) / BLOCK_STEPS;
    if (end - first <= cost_in_blocks)
        return replay(scale, first, end, ADD);
    return add_checkpoint(scale, &near_end, ADD) && replay(scale, near_end.block, end, ADD) &&
           add_checkpoint(scale, &near_first, SUBTRACT) &&
           replay(scale, near_first.block, first, SUBTRACT);
}

bool add_weights(const struct index *index, const struct index_thread *thread, uint64_t from_ns,
                 uint64_t to_ns, struct tree_node *nodes, struct error *err)
{
    struct scale scale = {index, thread, nodes, err};
    if (from_ns <= thread->start_ns && to_ns > thread->end_ns)
        return add_checkpoint(
            &scale, &index->checkpoints[thread->checkpoints.first + thread->checkpoints.count - 1],
            ADD);
    if (!index->facts.has_timeline)
        return error_bad_index(err, "no timeline");

    uint32_t first = find_block(index, thread, from_ns);
    uint32_t last = find_block(index, thread, to_ns);
    return add_whole_blocks(&scale, first, last) &&
           (last == thread->blocks.count || add_block_until(&scale, last, to_ns, ADD)) &&
           (first == thread->blocks.count || add_block_until(&scale, first, from_ns, SUBTRACT));
}
