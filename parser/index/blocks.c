#include "parser/index/blocks.h"

#include "parser/base/cancel.h"
#include "parser/base/numbers.h"
#include "parser/index/chunk.h"

struct timeline_point index_block_start(const struct index *index,
                                        const struct index_thread *thread, uint32_t block)
{
    struct timeline_point start = {
        .wall_ns = thread->end_ns, .cpu_ns = thread->end_cpu_ns, .node = thread->end_node};
    if (block < thread->blocks.count) {
        const struct index_block *stored = &index->blocks[thread->blocks.first + block];
        start = (struct timeline_point){.wall_ns = stored->start_ns,
                                        .cpu_ns = stored->start_cpu_ns,
                                        .node = stored->start_node};
    }
    if (!index->metadata.has_wall)
        start.cpu_ns = start.wall_ns;
    return start;
}

bool index_decode_block(const struct index *index, const struct index_thread *thread,
                        uint32_t block, struct decoded_block *block_out, struct error *err)
{
    if (!cancel_check(err))
        return false;
    struct triple triples[BLOCK_STEPS];
    uint64_t offset = index->blocks[thread->blocks.first + block].offset;
    size_t count = chunk_read(index->file, index->chunks_end, &offset, triples);

    const uint32_t *node_numbers = index->node_numbers + thread->nodes.first;
    const uint32_t node_count = thread->nodes.count;
    const uint64_t tick_ns = index->metadata.tick_ns;
    const uint64_t end_ns = index_block_start(index, thread, block + 1).wall_ns;
    const bool has_wall = index->metadata.has_wall;
    struct timeline_point now = block_out->points[0] = index_block_start(index, thread, block);
    uint32_t number = 0;
    for (size_t i = 0; i < count; i++) {
        number = node_after_tag(number, triples[i].tag);
        uint64_t gap_ns = triples[i].wall * tick_ns;
        if (UNLIKELY(number >= node_count || gap_ns > end_ns - now.wall_ns))
            return error_bad_index(err, "timeline");
        now.wall_ns += gap_ns;
        now.cpu_ns += has_wall ? triples[i].cpu * tick_ns : gap_ns;
        now.node = node_numbers[number];
        now.enters = tag_enters(triples[i].tag);
        block_out->points[i + 1] = now;
    }
    block_out->count = count;
    return (count && now.wall_ns == end_ns) || error_bad_index(err, "timeline");
}

uint32_t index_find_block(const struct index *index, const struct index_thread *thread,
                          uint64_t time_ns)
{
    uint32_t low = 0;
    uint32_t high = thread->blocks.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (index_block_start(index, thread, middle + 1).wall_ns < time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint64_t interpolate_cpu_ns(const struct timeline_point *before, const struct timeline_point *after,
                            uint64_t time_ns)
{
    if (time_ns <= before->wall_ns)
        return before->cpu_ns;
    if (time_ns >= after->wall_ns)
        return after->cpu_ns;
    return before->cpu_ns + scale_u64(after->cpu_ns - before->cpu_ns, time_ns - before->wall_ns,
                                      after->wall_ns - before->wall_ns);
}
