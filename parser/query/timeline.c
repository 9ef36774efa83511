// The thread's blocks are grouped into runs that lie outside the view or inside one pixel. A call
// that begins and ends within a run is invisible or narrow, so only two kinds of block are
// replayed: those that end a wide call older than the run, and those that begin one which outlives
// it. The summaries tell which: such a block goes shallower than all before it, or than all after
// it.
#include "parser/query/timeline.h"

#include "parser/query/timeline_rows.h"

struct replay {
    const struct index *index;
    const struct index_thread *thread;
    struct timeline_rows rows;
    uint32_t node;         // The top of the stack.
    struct times *starts;  // Of the open call at each depth.
    uint32_t began_before; // The open calls down to this depth began before the recording.
    bool *is_needed;       // By block.
    struct error *err;
};

static void replay_deinit(struct replay *replay)
{
    timeline_rows_deinit(&replay->rows);
    free(replay->starts);
    free(replay->is_needed);
}

static struct times times_of(struct timeline_point timeline_point)
{
    return (struct times){timeline_point.wall_ns, timeline_point.cpu_ns};
}

static uint32_t depth_of(const struct replay *replay, uint32_t node)
{
    return replay->rows.nodes[node].depth;
}

static const struct index_block *summary_of(const struct replay *replay, uint32_t block)
{
    return &replay->index->blocks[replay->thread->blocks.first + block];
}

static uint32_t shallowest_depth(const struct replay *replay, uint32_t block)
{
    return depth_of(replay, summary_of(replay, block)->shallowest_node);
}

static uint64_t block_start_ns(const struct replay *replay, uint32_t block)
{
    return block < replay->thread->blocks.count ? summary_of(replay, block)->start_ns
                                                : replay->thread->end_ns;
}

static bool close_calls_below(struct replay *replay, uint32_t kept_depth, struct times end,
                              uint32_t flags)
{
    for (uint32_t depth; (depth = depth_of(replay, replay->node)) > kept_depth;) {
        struct times start = replay->starts[depth];
        bool began_before =
            depth <= replay->began_before && start.wall_ns == replay->thread->start_ns;
        if (!timeline_rows_add_call(&replay->rows, replay->node, start, end,
                                    flags | (began_before ? FLAG_BEGAN_BEFORE : 0U), replay->err))
            return false;
        replay->node = replay->rows.nodes[replay->node].parent;
    }
    return true;
}

// Makes `node` the top of the stack; the calls that this adds begin at `start`.
static void open_calls_to(struct replay *replay, uint32_t node, struct times start)
{
    for (uint32_t depth = depth_of(replay, node); depth > depth_of(replay, replay->node); depth--)
        replay->starts[depth] = start;
    replay->node = node;
}

static bool replay_block(struct replay *replay, uint32_t block)
{
    struct decoded_block decoded;
    if (!index_decode_block(replay->index, replay->thread, block, &decoded, replay->err))
        return false;
    for (size_t i = 1; i <= decoded.count; i++) {
        struct timeline_point timeline_point = decoded.points[i];
        if (!close_calls_below(replay, depth_of(replay, timeline_point.node),
                               times_of(timeline_point), 0))
            return false;
        open_calls_to(replay, timeline_point.node, times_of(timeline_point));
    }
    return true;
}

// Skips blocks, and shows their heaviest stack instead of their calls.
static bool skip_blocks(struct replay *replay, uint32_t first, uint32_t end)
{
    uint32_t kept_depth = UINT32_MAX;
    uint32_t heaviest = 0;
    uint64_t longest_ns = 0;
    for (uint32_t block = first; block < end; block++) {
        kept_depth = (uint32_t)min_u64(kept_depth, shallowest_depth(replay, block));
        uint64_t length_ns = block_start_ns(replay, block + 1) - block_start_ns(replay, block);
        if (length_ns >= longest_ns) {
            longest_ns = length_ns;
            heaviest = summary_of(replay, block)->heaviest_node;
        }
    }
    struct times start = times_of(index_block_start(replay->index, replay->thread, first));
    struct timeline_point after = index_block_start(replay->index, replay->thread, end);
    if (!close_calls_below(replay, kept_depth, start, 0))
        return false;
    open_calls_to(replay, heaviest, start);
    if (!close_calls_below(replay, kept_depth, times_of(after), 0))
        return false;
    open_calls_to(replay, after.node, times_of(after));
    return true;
}

// How many of the calls that are open at the start of `block` may be wide. The others both began
// and end within half a pixel of there.
static uint32_t wide_depth_at(const struct replay *replay, uint32_t block)
{
    uint64_t reach_ns = replay->rows.view.min_ns / 2;
    struct timeline_point start = index_block_start(replay->index, replay->thread, block);
    uint64_t behind = depth_of(replay, start.node);
    uint64_t ahead = behind;
    for (uint32_t i = block; i && start.wall_ns - block_start_ns(replay, i - 1) < reach_ns; i--)
        behind = min_u64(behind, shallowest_depth(replay, i - 1));
    for (uint32_t i = block; i < replay->thread->blocks.count &&
                             block_start_ns(replay, i + 1) - start.wall_ns < reach_ns;
         i++)
        ahead = min_u64(ahead, shallowest_depth(replay, i));
    return (uint32_t)max_u64(behind, ahead);
}

static void mark_needed_blocks(struct replay *replay, uint32_t first, uint32_t end)
{
    uint32_t lowest_before = wide_depth_at(replay, first);
    uint32_t lowest_after = wide_depth_at(replay, end);
    for (uint32_t ahead = first, back = end - 1; ahead < end; ahead++, back--) {
        uint32_t depth = shallowest_depth(replay, ahead);
        replay->is_needed[ahead] |= depth < lowest_before;
        lowest_before = (uint32_t)min_u64(lowest_before, depth);
        depth = shallowest_depth(replay, back);
        replay->is_needed[back] |= depth < lowest_after;
        lowest_after = (uint32_t)min_u64(lowest_after, depth);
    }
}

// Where the run that starts with `first` ends; at `first` itself if that block is wide and in view.
static uint32_t find_run_end(const struct replay *replay, uint32_t first)
{
    const struct timeline_view *view = &replay->rows.view;
    uint64_t start_ns = block_start_ns(replay, first);
    if (start_ns >= view->to_ns)
        return replay->thread->blocks.count;
    return (uint32_t)max_u64(first,
                             index_find_block(replay->index, replay->thread,
                                              max_u64(view->from_ns, start_ns + view->min_ns)));
}

static bool take_run(struct replay *replay, uint32_t first, uint32_t end)
{
    mark_needed_blocks(replay, first, end);
    for (uint32_t block = first; block < end;) {
        uint32_t needed = block;
        while (needed < end && !replay->is_needed[needed])
            needed++;
        if ((needed > block && !skip_blocks(replay, block, needed)) ||
            (needed < end && !replay_block(replay, needed)))
            return false;
        block = needed + 1;
    }
    return true;
}

static bool replay_thread(struct replay *replay, const struct selection *selection)
{
    const struct index_thread *thread = replay->thread;
    struct timeline_point first = index_block_start(replay->index, thread, 0);
    open_calls_to(replay, first.node, times_of(first));
    for (uint32_t block = 0; block < thread->blocks.count;) {
        uint32_t end = find_run_end(replay, block);
        if (!(end > block ? take_run(replay, block, end) : replay_block(replay, end++)))
            return false;
        block = end;
    }
    struct times close = times_of(index_block_start(replay->index, thread, thread->blocks.count));
    close.wall_ns = thread_close_ns(replay->index, thread);
    uint32_t flags = (thread->fate == FATE_ENDED ? 0U : FLAG_STILL_RUNNING) |
                     (selection_assumed_ns(selection, thread) ? FLAG_ASSUMED : 0U);
    return close_calls_below(replay, 0, close, flags) &&
           timeline_rows_finish(&replay->rows, replay->err);
}

bool timeline_init(struct timeline *timeline, const struct selection *selection,
                   const struct tree *shape, struct timeline_view view, struct error *err)
{
    *timeline = (struct timeline){0};
    CLEANUP(replay_deinit)
    struct replay replay = {
        .index = selection->index, .thread = selection_thread(selection, 0), .err = err};
    if (!timeline_rows_init(&replay.rows, timeline, selection, shape, view, err))
        return false;
    replay.began_before = depth_of(&replay, selection_began_before_node(selection, replay.thread));
    replay.starts = allocate((size_t)replay.rows.max_depth + 1, sizeof *replay.starts, err);
    replay.is_needed = allocate(replay.thread->blocks.count, sizeof *replay.is_needed, err);
    return replay.starts && replay.is_needed && replay_thread(&replay, selection);
}

void timeline_deinit(struct timeline *timeline)
{
    free(timeline->calls.items);
    free(timeline->blocks.items);
    *timeline = (struct timeline){0};
}
