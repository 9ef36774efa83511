#include "parser/query/tracks.h"

#include "parser/index/blocks.h"

// How many blocks may be replayed for all selected threads together, and the minimum for one
// thread.
enum { REPLAYED_BLOCKS = 4096, MIN_REPLAYED_BLOCKS = 128 };

struct painter {
    const struct selection *selection;
    const struct index_node *nodes;
    struct track *track;
    uint64_t from_ns;
    uint64_t span_ns;
    size_t column_count;
    uint64_t min_replayed_ns; // A shorter block is painted from its summary.

    size_t column; // The one being filled.
    uint64_t column_start_ns;
    uint64_t column_end_ns;
    uint64_t category_ns[CATEGORY_COUNT];
    uint64_t cpu_ns;
};

static void start_column(struct painter *painter, size_t column)
{
    painter->column = column;
    painter->column_start_ns =
        painter->from_ns + scale_u64(painter->span_ns, column, painter->column_count);
    painter->column_end_ns =
        painter->from_ns + scale_u64(painter->span_ns, column + 1, painter->column_count);
    memset(painter->category_ns, 0, sizeof painter->category_ns);
    painter->cpu_ns = 0;
}

static void finish_column(struct painter *painter)
{
    int longest = 0;
    for (int category = 1; category < CATEGORY_COUNT; category++)
        if (painter->category_ns[category] > painter->category_ns[longest])
            longest = category;
    uint64_t length_ns = max_u64(painter->column_end_ns - painter->column_start_ns, 1);
    uint64_t ninths = (9 * min_u64(painter->cpu_ns, length_ns) + length_ns - 1) / length_ns;
    painter->track->categories[painter->column] =
        (char)(painter->category_ns[longest] ? '0' + longest : '-');
    painter->track->cpu[painter->column] = (char)('0' + ninths);
    start_column(painter, painter->column + 1);
}

static inline void add_to_column(struct painter *painter, uint32_t node, struct times times)
{
    painter->cpu_ns += times.cpu_ns;
    if (node) {
        const struct frame *frame = &painter->selection->frames.items[painter->nodes[node].method];
        painter->category_ns[frame->category] += times.wall_ns;
    }
}

// Spreads the time between two records over the columns that it touches.
static void paint(struct painter *painter, uint32_t node, const struct timeline_point *before,
                  const struct timeline_point *after)
{
    while (painter->column < painter->column_count) {
        uint64_t start_ns = max_u64(before->wall_ns, painter->column_start_ns);
        uint64_t end_ns = min_u64(after->wall_ns, painter->column_end_ns);
        uint64_t cpu_ns =
            interpolate_cpu_ns(before, after, end_ns) - interpolate_cpu_ns(before, after, start_ns);
        if (start_ns < end_ns)
            add_to_column(painter, node, (struct times){end_ns - start_ns, cpu_ns});
        if (after->wall_ns < painter->column_end_ns)
            return;
        finish_column(painter);
    }
}

static bool paint_block(struct painter *painter, const struct index_thread *thread, uint32_t block,
                        struct error *err)
{
    const struct index *index = painter->selection->index;
    struct timeline_point start = index_block_start(index, thread, block);
    struct timeline_point end = index_block_start(index, thread, block + 1);
    if (end.wall_ns - start.wall_ns < painter->min_replayed_ns) {
        paint(painter, index->blocks[thread->blocks.first + block].heaviest_node, &start, &end);
        return true;
    }
    struct decoded_block decoded;
    if (!index_decode_block(index, thread, block, &decoded, err))
        return false;
    for (const struct timeline_point *at = decoded.points; at < decoded.points + decoded.count;
         at++) {
        if (at->wall_ns >= painter->column_start_ns && at[1].wall_ns < painter->column_end_ns)
            add_to_column(painter, at->node,
                          (struct times){at[1].wall_ns - at->wall_ns, at[1].cpu_ns - at->cpu_ns});
        else
            paint(painter, at->node, at, at + 1);
    }
    return true;
}

bool track_measure(const struct selection *selection, const struct index_thread *thread,
                   size_t column_count, struct track *track_out, struct error *err)
{
    const struct index *index = selection->index;
    uint64_t from_ns = min_u64(selection->query->from_ns, selection_end_ns(selection));
    struct painter painter = {
        .selection = selection,
        .nodes = index->nodes + thread->nodes.first,
        .track = track_out,
        .from_ns = from_ns,
        .span_ns = selection_end_ns(selection) - from_ns,
        .column_count = column_count,
    };
    uint32_t first = index_find_block(index, thread, from_ns);
    uint64_t allowance = max_u64(REPLAYED_BLOCKS / selection->threads.count, MIN_REPLAYED_BLOCKS);
    if (index_find_block(index, thread, from_ns + painter.span_ns) - first > allowance)
        painter.min_replayed_ns = painter.span_ns / allowance;
    start_column(&painter, 0);
    for (uint32_t block = first; block < thread->blocks.count && painter.column < column_count;
         block++)
        if (!paint_block(&painter, thread, block, err))
            return false;

    struct timeline_point last = index_block_start(index, thread, thread->blocks.count);
    struct timeline_point close = {.wall_ns = thread_close_ns(index, thread),
                                   .cpu_ns = last.cpu_ns};
    paint(&painter, last.node, &last, &close);
    while (painter.column < column_count)
        finish_column(&painter);
    track_out->categories[column_count] = track_out->cpu[column_count] = '\0';
    return true;
}
