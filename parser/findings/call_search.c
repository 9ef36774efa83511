#include "parser/findings/call_search.h"

#include "parser/base/search.h"
#include "parser/findings/call_edges.h"

// A walk forwards through some of the blocks, which hands each whole call to `take`.
struct scan {
    const struct call_set *set;
    void (*take)(struct scan *scan, struct call_span call);
    void *result;
    bool is_done;
    bool is_open;
    bool has_split;              // The open call has run its last step.
    bool has_later_step;         // It has run another step since.
    struct timeline_point start; // Of the open call.
    struct timeline_point split; // Where the next call begins, if another last step follows.
    struct timeline_point now;   // Within the selected range.
    struct error *err;
};

static void open_call(struct scan *scan, struct timeline_point start)
{
    scan->is_open = true;
    scan->has_split = false;
    scan->start = start;
}

static void close_call(struct scan *scan, struct timeline_point end)
{
    struct call_span call = {scan->start.wall_ns, end.wall_ns,
                             saturating_sub(end.cpu_ns, scan->start.cpu_ns)};
    if (scan->is_open && call.end_ns > call.start_ns && !scan->is_done)
        scan->take(scan, call);
    scan->is_open = false;
}

// The stack has changed inside a call that has run its last step.
static void follow_steps(struct scan *scan, enum node_mark before, enum node_mark after)
{
    if (before == MARK_INSIDE && !scan->has_later_step)
        scan->split = scan->now;
    scan->has_later_step |= scan->now.wall_ns > scan->split.wall_ns;
    if (after == MARK_LAST_STEP) {
        close_call(scan, scan->split);
        open_call(scan, scan->split);
    }
}

// The stack has moved from one node to another.
static void follow_marks(struct scan *scan, enum node_mark before, enum node_mark after)
{
    if (after < MARK_INSIDE) {
        close_call(scan, scan->now);
    } else if (before < MARK_INSIDE) {
        open_call(scan, scan->now);
    } else if (before == MARK_LAST_STEP) {
        scan->has_split = true;
        scan->has_later_step = false;
        scan->split = scan->now;
    } else if (scan->has_split && scan->is_open) {
        follow_steps(scan, before, after);
    }
}

// Moves on to `after`, or as far towards it as the range goes.
static void advance(struct scan *scan, const struct timeline_point *before,
                    const struct timeline_point *after)
{
    const struct query *query = scan->set->selection->query;
    if (after->wall_ns < query->from_ns || before->wall_ns >= query->to_ns)
        return;
    if (UNLIKELY(before->wall_ns < query->from_ns)) {
        scan->now = (struct timeline_point){
            .wall_ns = query->from_ns, .cpu_ns = interpolate_cpu_ns(before, after, query->from_ns)};
        if (call_set_has(scan->set, before->node))
            open_call(scan, scan->now);
    }
    scan->now = *after;
    if (UNLIKELY(after->wall_ns > query->to_ns))
        scan->now = (struct timeline_point){
            .wall_ns = query->to_ns, .cpu_ns = interpolate_cpu_ns(before, after, query->to_ns)};
    const uint8_t *marks = scan->set->marks;
    if (marks[before->node] != marks[after->node])
        follow_marks(scan, marks[before->node], marks[after->node]);
}

static bool scan_block(struct scan *scan, uint32_t block)
{
    struct decoded_block decoded;
    if (!index_decode_block(scan->set->selection->index, call_set_thread(scan->set), block,
                            &decoded, scan->err))
        return false;
    for (size_t i = 0; i < decoded.count; i++)
        advance(scan, &decoded.points[i], &decoded.points[i + 1]);
    return true;
}

// `is_chosen` is by block, or NULL for all. A call with an end in another block is left out.
static bool run_scan(struct scan *scan, struct block_range range, const bool *is_chosen)
{
    const struct call_set *set = scan->set;
    const struct query *query = set->selection->query;
    scan->now = call_set_block_start(set, range.first);
    if (scan->now.wall_ns >= query->from_ns && call_set_has(set, scan->now.node))
        open_call(scan, scan->now);
    for (uint32_t block = range.first; block < range.end && !scan->is_done; block++) {
        bool is_at_limit = block == range.first || block + 1 == range.end;
        enum node_mark mark = call_set_block_mark(set, block);
        bool may_split =
            set->has_last_steps && scan->is_open && (mark == MARK_INSIDE || mark == MARK_STEP);
        if (!is_at_limit && mark != MARK_ABOVE && !may_split)
            continue;
        if (!is_at_limit && !may_split && is_chosen && !is_chosen[block])
            scan->is_open = false;
        else if (!scan_block(scan, block))
            return false;
    }
    struct timeline_point end = call_set_block_start(set, call_set_thread(set)->blocks.count);
    struct timeline_point close = end;
    close.wall_ns = call_set_end_ns(set);
    if (close.wall_ns > end.wall_ns)
        advance(scan, &end, &close);
    close_call(scan, scan->now);
    return true;
}

static void take_first(struct scan *scan, struct call_span call)
{
    struct call_span *wanted = scan->result;
    scan->is_done = call.end_ns > wanted->end_ns;
    *wanted = scan->is_done ? call : *wanted;
}

// The blocks to scan for a call that is going on at the time, from one that holds its start.
static struct block_range blocks_from_call_at(const struct call_set *set, uint64_t time_ns)
{
    const struct query *query = set->selection->query;
    struct block_range range = call_set_blocks(set, query->from_ns, query->to_ns);
    uint32_t block = index_find_block(set->selection->index, call_set_thread(set), time_ns);
    bool is_within_call = call_set_has(set, call_set_block_start(set, block).node);
    while (is_within_call && block > range.first)
        is_within_call = call_set_block_mark(set, --block) != MARK_ABOVE;
    range.first = block;
    return range;
}

bool call_set_find_first(const struct call_set *set, uint64_t after_ns, struct call_span *call_out,
                         struct error *err)
{
    *call_out = (struct call_span){0};
    if (call_set_is_empty(set))
        return true;
    after_ns = max_u64(after_ns, set->selection->query->from_ns);
    if (!call_set_find_edge(set, EDGE_EXACT, &after_ns, max_u64(call_set_end_ns(set), after_ns),
                            err))
        return false;
    struct call_span call = {.end_ns = after_ns};
    struct scan scan = {.set = set, .take = take_first, .result = &call, .err = err};
    if (!run_scan(&scan, blocks_from_call_at(set, after_ns), NULL))
        return false;
    if (scan.is_done)
        *call_out = call;
    return true;
}

// A block in which calls may begin or end, and how long one of them can be at most.
struct candidate {
    uint32_t block;
    uint64_t bound_ns;
};

static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    int order = compare_u64(b->bound_ns, a->bound_ns);
    return order ? order : compare_u64(a->block, b->block);
}

static void raise_bound(struct candidate *candidate, uint64_t bound_ns)
{
    candidate->bound_ns = max_u64(candidate->bound_ns, bound_ns);
}

// A call that leaves its block ends in the next candidate, since that goes above the nodes of the
// set.
static size_t list_candidates(const struct call_set *set, struct block_range range,
                              struct candidate *candidates)
{
    size_t count = 0;
    uint64_t since_ns = call_set_block_start(set, range.first).wall_ns;
    for (uint32_t block = range.first; block < range.end; block++) {
        if (call_set_block_mark(set, block) != MARK_ABOVE)
            continue;
        struct timeline_point start = call_set_block_start(set, block);
        uint64_t end_ns = call_set_block_start(set, block + 1).wall_ns;
        bool is_entered_inside = call_set_has(set, start.node);
        candidates[count] =
            (struct candidate){block, end_ns - (is_entered_inside ? since_ns : start.wall_ns)};
        if (count && is_entered_inside)
            raise_bound(&candidates[count - 1], candidates[count].bound_ns);
        since_ns = start.wall_ns;
        count++;
    }
    if (count && call_set_has(set, call_set_block_start(set, range.end).node))
        raise_bound(&candidates[count - 1], saturating_sub(call_set_end_ns(set), since_ns));
    return count;
}

static uint64_t length_ns(struct call_span call)
{
    return call.end_ns - call.start_ns;
}

struct ranking {
    uint64_t deadline_ns;
    struct longest_calls calls;
};

static void rank_call(struct scan *scan, struct call_span call)
{
    struct ranking *ranking = scan->result;
    struct longest_calls *calls = &ranking->calls;
    calls->total_count++;
    calls->overrun_count += length_ns(call) > ranking->deadline_ns;
    keep_largest(calls, call, length_ns);
}

bool call_set_find_longest(const struct call_set *set, uint64_t deadline_ns, uint32_t budget_blocks,
                           struct longest_calls *calls_out, struct error *err)
{
    const struct query *query = set->selection->query;
    struct block_range range = call_set_blocks(set, query->from_ns, query->to_ns);
    CLEANUP(free_pointer)
    struct candidate *candidates = allocate(range.end, sizeof *candidates, err);
    CLEANUP(free_pointer) bool *is_chosen = allocate(range.end, sizeof *is_chosen, err);
    if (!candidates || !is_chosen)
        return false;
    size_t count = list_candidates(set, range, candidates);
    if (count > budget_blocks)
        qsort(candidates, count, sizeof *candidates, compare_candidates);
    for (size_t i = 0; i < min_u64(count, budget_blocks); i++)
        is_chosen[candidates[i].block] = true;

    struct ranking ranking = {deadline_ns, {.is_complete = count <= budget_blocks}};
    struct scan scan = {.set = set, .take = rank_call, .result = &ranking, .err = err};
    if (!run_scan(&scan, range, is_chosen))
        return false;
    *calls_out = ranking.calls;
    if (!calls_out->is_complete &&
        candidates[budget_blocks].bound_ns > length_ns(calls_out->items[MAX_LONGEST_CALLS - 1]))
        calls_out->unsearched_ns = candidates[budget_blocks].bound_ns;
    return true;
}
