#include "parser/findings/watch.h"

#include "parser/index/blocks.h"

enum mark { MARK_INSIDE = 1, MARK_ABOVE = 2 };

static const struct index_thread *thread_of(const struct watch *watch)
{
    return selected_thread(watch->selection, 0);
}

bool watch_init(struct watch *watch, const struct selection *selection, struct error *err)
{
    watch->selection = selection;
    watch->marks = allocate(thread_of(watch)->nodes.count, sizeof *watch->marks, err);
    return watch->marks != NULL;
}

void watch_deinit(struct watch *watch)
{
    free(watch->marks);
}

void watch_add(struct watch *watch, uint32_t node)
{
    watch->marks[node] = MARK_INSIDE;
}

void watch_seal(struct watch *watch)
{
    const struct index_slice slice = thread_of(watch)->nodes;
    const struct index_node *nodes = watch->selection->index->nodes + slice.first;
    for (uint32_t i = 1; i < slice.count; i++)
        watch->marks[i] |= watch->marks[nodes[i].parent] & MARK_INSIDE;
    for (uint32_t i = slice.count; i-- > 1;)
        if (watch->marks[i] && !watch->marks[nodes[i].parent])
            watch->marks[nodes[i].parent] = MARK_ABOVE;
}

static bool is_inside(const struct watch *watch, uint32_t node)
{
    return watch->marks[node] == MARK_INSIDE;
}

static struct moment start_of(const struct watch *watch, uint32_t block)
{
    return block_start(watch->selection->index, thread_of(watch), block);
}

// Whether a call may begin or end in the block.
static bool may_hold_edge(const struct watch *watch, uint32_t block)
{
    const struct index_block *blocks = watch->selection->index->blocks;
    return watch->marks[blocks[thread_of(watch)->blocks.first + block].shallowest_node] ==
           MARK_ABOVE;
}

struct block_range {
    uint32_t first;
    uint32_t end;
};

static struct block_range blocks_between(const struct watch *watch, uint64_t from_ns,
                                         uint64_t to_ns)
{
    const struct index *index = watch->selection->index;
    const struct index_thread *thread = thread_of(watch);
    return (struct block_range){
        find_block(index, thread, from_ns),
        (uint32_t)min_u64((uint64_t)find_block(index, thread, to_ns) + 1, thread->blocks.count)};
}

// Where the selected range ends for this thread, without assumed time.
static uint64_t last_ns(const struct watch *watch)
{
    const struct index_thread *thread = thread_of(watch);
    return min_u64(watch->selection->query->to_ns,
                   thread->is_main ? thread_close_ns(watch->selection->index, thread)
                                   : thread->end_ns);
}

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
        if (is_inside(scan->watch, before->node))
            open_call(scan);
    }
    scan->now = *after;
    if (UNLIKELY(after->wall_ns > query->to_ns))
        scan->now = (struct moment){.wall_ns = query->to_ns,
                                    .cpu_ns = cpu_between(before, after, query->to_ns)};
    if (!is_inside(scan->watch, after->node)) {
        if (scan->is_open)
            close_call(scan);
    } else if (!is_inside(scan->watch, before->node)) {
        open_call(scan);
    }
}

static bool scan_block(struct scan *scan, uint32_t block)
{
    struct decoded_block decoded;
    if (!decode_block(scan->watch->selection->index, thread_of(scan->watch), block, &decoded,
                      scan->err))
        return false;
    for (size_t i = 0; i < decoded.count; i++)
        advance(scan, &decoded.moments[i], &decoded.moments[i + 1]);
    return true;
}

// `is_chosen` is by block, or NULL for all. A call with an end in another block is left out.
static bool run_scan(struct scan *scan, const bool *is_chosen)
{
    const struct watch *watch = scan->watch;
    const struct query *query = watch->selection->query;
    struct block_range range = blocks_between(watch, query->from_ns, query->to_ns);
    scan->now = start_of(watch, range.first);
    if (scan->now.wall_ns >= query->from_ns && is_inside(watch, scan->now.node))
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
    struct moment end = start_of(watch, thread_of(watch)->blocks.count);
    struct moment close = end;
    close.wall_ns = last_ns(watch);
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

bool find_first_call(const struct watch *watch, uint64_t after_ns, struct watched_call *call_out,
                     struct error *err)
{
    struct watched_call call = {.end_ns = after_ns};
    struct scan scan = {.watch = watch, .take = take_first, .result = &call, .err = err};
    if (!run_scan(&scan, NULL))
        return false;
    *call_out = scan.is_done ? call : (struct watched_call){0};
    return true;
}

// Moves `*edge_ns`, one end of the range from it to `other_ns`, inwards until it meets a call.
static bool find_edge(const struct watch *watch, uint32_t budget_blocks, uint64_t *edge_ns,
                      uint64_t other_ns, struct error *err)
{
    const bool is_start = *edge_ns < other_ns;
    const uint64_t from_ns = min_u64(*edge_ns, other_ns);
    const uint64_t to_ns = max_u64(*edge_ns, other_ns);
    const struct index_thread *thread = thread_of(watch);
    struct block_range range = blocks_between(watch, from_ns, to_ns);
    for (uint32_t i = 0; i < range.end - range.first; i++) {
        uint32_t block = is_start ? range.first + i : range.end - 1 - i;
        if (!may_hold_edge(watch, block) && !is_inside(watch, start_of(watch, block).node))
            continue;
        if (!budget_blocks--) {
            *edge_ns = min_u64(max_u64(start_of(watch, block + !is_start).wall_ns, from_ns), to_ns);
            return true;
        }
        struct decoded_block decoded;
        if (!decode_block(watch->selection->index, thread, block, &decoded, err))
            return false;
        for (size_t step = 0; step < decoded.count; step++) {
            const struct moment *at = &decoded.moments[is_start ? step : decoded.count - 1 - step];
            uint64_t start_ns = max_u64(at[0].wall_ns, from_ns);
            uint64_t end_ns = min_u64(at[1].wall_ns, to_ns);
            if (start_ns < end_ns && is_inside(watch, at->node)) {
                *edge_ns = is_start ? start_ns : end_ns;
                return true;
            }
        }
    }
    if (is_start && is_inside(watch, thread->end_node))
        *edge_ns = min_u64(max_u64(thread->end_ns, from_ns), to_ns);
    return true;
}

bool find_extent(const struct watch *watch, uint32_t budget_blocks, uint64_t *from_ns_out,
                 uint64_t *to_ns_out, struct error *err)
{
    const struct index_thread *thread = thread_of(watch);
    uint64_t from_ns = watch->selection->query->from_ns;
    uint64_t to_ns = max_u64(last_ns(watch), from_ns);
    bool lasts_to_end = to_ns > thread->end_ns && is_inside(watch, thread->end_node);
    if (!find_edge(watch, budget_blocks, &from_ns, to_ns, err) ||
        (!lasts_to_end && !find_edge(watch, budget_blocks, &to_ns, from_ns, err)))
        return false;
    *from_ns_out = from_ns;
    *to_ns_out = to_ns;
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
    uint64_t since_ns = start_of(watch, range.first).wall_ns;
    for (uint32_t block = range.first; block < range.end; block++) {
        if (!may_hold_edge(watch, block))
            continue;
        struct moment start = start_of(watch, block);
        uint64_t end_ns = start_of(watch, block + 1).wall_ns;
        bool is_entered_inside = is_inside(watch, start.node);
        leads[count] =
            (struct lead){block, end_ns - (is_entered_inside ? since_ns : start.wall_ns)};
        if (count && is_entered_inside)
            raise_bound(&leads[count - 1], leads[count].bound_ns);
        since_ns = start.wall_ns;
        count++;
    }
    if (count && is_inside(watch, start_of(watch, range.end).node))
        raise_bound(&leads[count - 1], excess_u64(last_ns(watch), since_ns));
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
    if (!run_scan(&scan, is_chosen))
        return false;
    if (count > budget_blocks &&
        leads[budget_blocks].bound_ns > length_ns(calls.items[MAX_LONGEST_CALLS - 1]))
        calls.unsearched_ns = leads[budget_blocks].bound_ns;
    *calls_out = calls;
    return true;
}
