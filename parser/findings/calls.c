#include "parser/findings/calls.h"

#include "parser/findings/extent.h"

// A walk forwards through some of the blocks, which hands each whole call to `take`.
struct scan {
    const struct watch *watch;
    void (*take)(struct scan *scan, struct watched_call call);
    void *result;
    bool is_done;
    bool is_open;
    struct watched_call open; // Its `cpu_ns` is the thread's CPU time at its start.
    struct moment now;        // Within the selected range.
    struct error *err;
};

static void open_call(struct scan *scan)
{
    scan->is_open = true;
    scan->open = (struct watched_call){.start_ns = scan->now.wall_ns, .cpu_ns = scan->now.cpu_ns};
}

static void close_call(struct scan *scan)
{
    struct watched_call call = {scan->open.start_ns, scan->now.wall_ns,
                                excess_u64(scan->now.cpu_ns, scan->open.cpu_ns)};
    if (scan->is_open && call.end_ns > call.start_ns && !scan->is_done)
        scan->take(scan, call);
    scan->is_open = false;
}

// Moves on to `after`, or as far towards it as the range goes.
static void advance(struct scan *scan, const struct moment *before, const struct moment *after)
{
    const struct query *query = scan->watch->selection->query;
    if (after->wall_ns < query->from_ns || before->wall_ns >= query->to_ns)
        return;
    if (UNLIKELY(before->wall_ns < query->from_ns)) {
        scan->now = (struct moment){.wall_ns = query->from_ns,
                                    .cpu_ns = cpu_between(before, after, query->from_ns)};
        if (is_watched(scan->watch, before->node))
            open_call(scan);
    }
    scan->now = *after;
    if (UNLIKELY(after->wall_ns > query->to_ns))
        scan->now = (struct moment){.wall_ns = query->to_ns,
                                    .cpu_ns = cpu_between(before, after, query->to_ns)};
    if (!is_watched(scan->watch, after->node)) {
        if (scan->is_open)
            close_call(scan);
    } else if (!is_watched(scan->watch, before->node)) {
        open_call(scan);
    }
}

static bool scan_block(struct scan *scan, uint32_t block)
{
    struct decoded_block decoded;
    if (!decode_block(scan->watch->selection->index, watched_thread(scan->watch), block, &decoded,
                      scan->err))
        return false;
    for (size_t i = 0; i < decoded.count; i++)
        advance(scan, &decoded.moments[i], &decoded.moments[i + 1]);
    return true;
}

// `is_chosen` is by block, or NULL for all. A call with an end in another block is left out.
static bool run_scan(struct scan *scan, struct block_range range, const bool *is_chosen)
{
    const struct watch *watch = scan->watch;
    const struct query *query = watch->selection->query;
    scan->now = start_of_block(watch, range.first);
    if (scan->now.wall_ns >= query->from_ns && is_watched(watch, scan->now.node))
        open_call(scan);
    for (uint32_t block = range.first; block < range.end && !scan->is_done; block++) {
        bool is_at_limit = block == range.first || block + 1 == range.end;
        if (!is_at_limit && !may_hold_edge(watch, block))
            continue;
        if (!is_at_limit && is_chosen && !is_chosen[block])
            scan->is_open = false;
        else if (!scan_block(scan, block))
            return false;
    }
    struct moment end = start_of_block(watch, watched_thread(watch)->blocks.count);
    struct moment close = end;
    close.wall_ns = watch_end_ns(watch);
    if (close.wall_ns > end.wall_ns)
        advance(scan, &end, &close);
    close_call(scan);
    return true;
}

static void take_first(struct scan *scan, struct watched_call call)
{
    struct watched_call *wanted = scan->result;
    scan->is_done = call.end_ns > wanted->end_ns;
    *wanted = scan->is_done ? call : *wanted;
}

// The blocks to scan for a call that is going on at the time, from one that holds its start.
static struct block_range blocks_from_call_at(const struct watch *watch, uint64_t time_ns)
{
    const struct query *query = watch->selection->query;
    struct block_range range = blocks_between(watch, query->from_ns, query->to_ns);
    uint32_t block = find_block(watch->selection->index, watched_thread(watch), time_ns);
    bool is_within_call = is_watched(watch, start_of_block(watch, block).node);
    while (is_within_call && block > range.first)
        is_within_call = !may_hold_edge(watch, --block);
    range.first = block;
    return range;
}

bool find_first_call(const struct watch *watch, uint64_t after_ns, struct watched_call *call_out,
                     struct error *err)
{
    after_ns = max_u64(after_ns, watch->selection->query->from_ns);
    if (!find_edge(watch, EXACT, &after_ns, max_u64(watch_end_ns(watch), after_ns), err))
        return false;
    struct watched_call call = {.end_ns = after_ns};
    struct scan scan = {.watch = watch, .take = take_first, .result = &call, .err = err};
    if (!run_scan(&scan, blocks_from_call_at(watch, after_ns), NULL))
        return false;
    *call_out = scan.is_done ? call : (struct watched_call){0};
    return true;
}

// A block in which calls may begin or end, and how long one of them can be at most.
struct lead {
    uint32_t block;
    uint64_t bound_ns;
};

static int compare_leads(const void *left, const void *right)
{
    const struct lead *a = left;
    const struct lead *b = right;
    int order = compare_u64(b->bound_ns, a->bound_ns);
    return order ? order : compare_u64(a->block, b->block);
}

static void raise_bound(struct lead *lead, uint64_t bound_ns)
{
    lead->bound_ns = max_u64(lead->bound_ns, bound_ns);
}

// A call that leaves its block ends in the next lead, since that goes above the watched nodes.
static size_t list_leads(const struct watch *watch, struct block_range range, struct lead *leads)
{
    size_t count = 0;
    uint64_t since_ns = start_of_block(watch, range.first).wall_ns;
    for (uint32_t block = range.first; block < range.end; block++) {
        if (!may_hold_edge(watch, block))
            continue;
        struct moment start = start_of_block(watch, block);
        uint64_t end_ns = start_of_block(watch, block + 1).wall_ns;
        bool is_entered_inside = is_watched(watch, start.node);
        leads[count] =
            (struct lead){block, end_ns - (is_entered_inside ? since_ns : start.wall_ns)};
        if (count && is_entered_inside)
            raise_bound(&leads[count - 1], leads[count].bound_ns);
        since_ns = start.wall_ns;
        count++;
    }
    if (count && is_watched(watch, start_of_block(watch, range.end).node))
        raise_bound(&leads[count - 1], excess_u64(watch_end_ns(watch), since_ns));
    return count;
}

static uint64_t length_ns(struct watched_call call)
{
    return call.end_ns - call.start_ns;
}

static void take_if_long(struct scan *scan, struct watched_call call)
{
    struct longest_calls *calls = scan->result;
    size_t place = calls->count;
    for (; place && length_ns(calls->items[place - 1]) < length_ns(call); place--)
        if (place < MAX_LONGEST_CALLS)
            calls->items[place] = calls->items[place - 1];
    if (place < MAX_LONGEST_CALLS)
        calls->items[place] = call;
    calls->count = min_u64(calls->count + 1, MAX_LONGEST_CALLS);
}

bool find_longest_calls(const struct watch *watch, uint32_t budget_blocks,
                        struct longest_calls *calls_out, struct error *err)
{
    const struct query *query = watch->selection->query;
    struct block_range range = blocks_between(watch, query->from_ns, query->to_ns);
    CLEANUP(free_pointer) struct lead *leads = allocate(range.end, sizeof *leads, err);
    CLEANUP(free_pointer) bool *is_chosen = allocate(range.end, sizeof *is_chosen, err);
    if (!leads || !is_chosen)
        return false;
    size_t count = list_leads(watch, range, leads);
    if (count > budget_blocks)
        qsort(leads, count, sizeof *leads, compare_leads);
    for (size_t i = 0; i < min_u64(count, budget_blocks); i++)
        is_chosen[leads[i].block] = true;

    struct longest_calls calls = {0};
    struct scan scan = {.watch = watch, .take = take_if_long, .result = &calls, .err = err};
    if (!run_scan(&scan, range, is_chosen))
        return false;
    if (count > budget_blocks &&
        leads[budget_blocks].bound_ns > length_ns(calls.items[MAX_LONGEST_CALLS - 1]))
        calls.unsearched_ns = leads[budget_blocks].bound_ns;
    *calls_out = calls;
    return true;
}
