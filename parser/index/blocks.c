#include "parser/index/blocks.h"

#include "parser/base/cancel.h"
#include "parser/base/numbers.h"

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

bool block_cursor_open(struct block_cursor *cursor, const struct index *index,
                       const struct index_thread *thread, uint32_t block,
                       struct triple exceptions[BLOCK_STEPS], struct error *err)
{
    if (!cancel_check(err))
        return false;
    uint64_t offset = index->blocks[thread->blocks.first + block].offset;
    *cursor = (struct block_cursor){
        .point = index_block_start(index, thread, block),
        .chunk = chunk_open(index->file, index->chunks_end, &offset, exceptions),
        .end_ns = index_block_start(index, thread, block + 1).wall_ns,
        .node_count = thread->nodes.count,
        .node_numbers = index->node_numbers + thread->nodes.first,
        .tick_ns = index->metadata.tick_ns,
        .has_wall = index->metadata.has_wall,
    };
    return block_cursor_has_step(cursor) || error_bad_index(err, "timeline");
}

// Moves the point on by the times of `sum`, to the node of the cursor's number. False if that does
// not fit the block.
static inline bool move_point(struct block_cursor *cursor, struct triple sum)
{
    struct timeline_point *point = &cursor->point;
    uint64_t gap_ns = sum.wall * cursor->tick_ns;
    if (UNLIKELY(cursor->number >= cursor->node_count || gap_ns > cursor->end_ns - point->wall_ns))
        return false;
    point->wall_ns += gap_ns;
    point->cpu_ns += cursor->has_wall ? sum.cpu * cursor->tick_ns : gap_ns;
    point->node = cursor->node_numbers[cursor->number];
    point->enters = tag_enters(sum.tag);
    return block_cursor_has_step(cursor) || point->wall_ns == cursor->end_ns;
}

static inline bool take_step(struct block_cursor *cursor)
{
    struct triple step = chunk_take(&cursor->chunk);
    cursor->number = node_after_tag(cursor->number, step.tag);
    return move_point(cursor, step);
}

bool block_cursor_step(struct block_cursor *cursor, struct error *err)
{
    return take_step(cursor) || error_bad_index(err, "timeline");
}

bool block_cursor_skip(struct block_cursor *cursor, uint64_t time_ns, uint64_t *instant_cpu_ns_out,
                       struct error *err)
{
    *instant_cpu_ns_out = 0;
    if (!block_cursor_has_step(cursor) || time_ns < cursor->point.wall_ns)
        return true;
    const uint64_t max_wall = (time_ns - cursor->point.wall_ns) / cursor->tick_ns;
    struct chunk_cursor chunk = cursor->chunk;
    uint32_t number = cursor->number;
    struct triple sum = {0};
    uint64_t timed_cpu = 0;
    for (struct chunk_cursor next = chunk; chunk_has_more(&chunk); chunk = next) {
        struct triple step = chunk_take(&next);
        if (sum.wall + step.wall > max_wall)
            break;
        number = node_after_tag(number, step.tag);
        sum.wall += step.wall;
        sum.cpu += step.cpu;
        timed_cpu = step.wall ? sum.cpu : timed_cpu;
    }
    if (chunk.word == cursor->chunk.word)
        return true;
    cursor->chunk = chunk;
    cursor->number = number;
    *instant_cpu_ns_out = cursor->has_wall ? (sum.cpu - timed_cpu) * cursor->tick_ns : 0;
    return move_point(cursor, sum) || error_bad_index(err, "timeline");
}

bool index_decode_block(const struct index *index, const struct index_thread *thread,
                        uint32_t block, struct decoded_block *block_out, struct error *err)
{
    struct triple exceptions[BLOCK_STEPS];
    struct block_cursor opened;
    if (!block_cursor_open(&opened, index, thread, block, exceptions, err))
        return false;
    struct block_cursor cursor = opened; // A copy can stay in registers.
    block_out->count = chunk_count_left(&cursor.chunk);
    struct timeline_point *point = block_out->points;
    for (*point = cursor.point; block_cursor_has_step(&cursor); *++point = cursor.point)
        if (!take_step(&cursor))
            return error_bad_index(err, "timeline");
    return true;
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
