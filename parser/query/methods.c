#include "parser/query/methods.h"

#include "parser/base/cancel.h"
#include "parser/base/sort.h"

// A row being summed. `counted_until` is the end of the last subtree added to its total, so that
// recursive calls inside that subtree are not added again.
struct tally {
    struct method_row row;
    uint32_t counted_until;
};

static void tally_add(struct tally *tally, const struct frame *frame, uint32_t number,
                      struct surplus_notes *notes)
{
    const struct tree_node *node = &notes->tree->nodes[number];
    tally->row.frame = frame;
    tally->row.calls += node->calls;
    times_add(&tally->row.self, node->self);
    surplus_notes_add(notes, &tally->row.self_surplus_ns, number, NODE_SELF);
    if (number >= tally->counted_until) {
        times_add(&tally->row.total, node->total);
        surplus_notes_add(notes, &tally->row.total_surplus_ns, number, NODE_TOTAL);
        tally->counted_until = node->end;
    }
}

struct row_order {
    enum method_order order;
    const struct tree *tree;
};

static int compare_rows(const void *left, const void *right, void *context)
{
    const struct method_row *a = left;
    const struct method_row *b = right;
    const struct row_order *by = context;
    int order = 0;
    if (by->order == ORDER_CALLS)
        order = compare_u64(b->calls, a->calls);
    if (by->order == ORDER_SELF)
        order = compare_u64(method_self_ns(by->tree, b), method_self_ns(by->tree, a));
    if (!order && by->order != ORDER_NAME)
        order = compare_u64(method_total_ns(by->tree, b), method_total_ns(by->tree, a));
    return order ? order : frame_compare(a->frame, b->frame);
}

static bool fill_table(struct method_table *table, const struct tree *tree,
                       const struct query *query, const struct tally *tallies,
                       enum method_order order, struct error *err)
{
    table->rows = allocate(tree->frames->count, sizeof *table->rows, err);
    if (!table->rows)
        return false;
    // Whenever there are twice as many rows as wanted, they are sorted and the worse half is
    // dropped. Most later rows then need only one comparison.
    struct row_order by = {order, tree};
    size_t frame_count = tree->frames->count;
    size_t wanted = query->limit
                        ? min_u64(query->offset, frame_count) + min_u64(query->limit, frame_count)
                        : frame_count;
    size_t kept = 0;
    bool was_cut = false;
    for (const struct tally *tally = tallies; tally < tallies + frame_count; tally++) {
        if (!cancel_check_step((size_t)(tally - tallies), err))
            return false;
        table->uncut_count += tally->row.frame != NULL;
        if (!tally->row.frame ||
            (was_cut && compare_rows(&tally->row, &table->rows[wanted - 1], &by) > 0))
            continue;
        table->rows[kept++] = tally->row;
        if (kept == 2 * wanted) {
            if (!sort_cancellable(table->rows, kept, sizeof *table->rows, compare_rows, &by, err))
                return false;
            kept = wanted;
            was_cut = true;
        }
    }
    if (!sort_cancellable(table->rows, kept, sizeof *table->rows, compare_rows, &by, err))
        return false;

    size_t skipped = min_u64(query->offset, table->uncut_count);
    table->count = min_u64(table->uncut_count - skipped, query->limit ? query->limit : UINT64_MAX);
    memmove(table->rows, table->rows + skipped, table->count * sizeof *table->rows);
    return true;
}

static void locate_row(struct method_table *table, const struct tree *tree,
                       const struct query *query, const struct tally *tallies)
{
    struct row_order by = {query->order, tree};
    const struct tally *end = tallies + tree->frames->count;
    const struct method_row *found = NULL;
    for (const struct tally *tally = tallies; tally < end; tally++)
        if (tally->row.frame && frame_is_named(query->locate, tally->row.frame) &&
            (!found || compare_rows(&tally->row, found, &by) < 0))
            found = &tally->row;
    table->is_located = found != NULL;
    for (const struct tally *tally = tallies; found && tally < end; tally++)
        table->located_offset += tally->row.frame && compare_rows(&tally->row, found, &by) < 0;
}

bool method_table_init(struct method_table *table, const struct tree *tree,
                       const struct query *query, struct error *err)
{
    *table = (struct method_table){0};
    if (query->order == ORDER_CALLS && !tree_has_calls(tree))
        return error_set(err, ERROR_NO_MATCH, "no_call_counts",
                         "A sampled trace has no call counts to sort by. Sort by self or total.");
    CLEANUP(free_pointer)
    struct tally *tallies = allocate(tree->frames->count, sizeof *tallies, err);
    if (!tallies)
        return false;
    CLEANUP(surplus_notes_deinit) struct surplus_notes notes = {.tree = tree};
    for (uint32_t i = 0; i < tree->count; i++) {
        if (!cancel_check_step(i, err))
            return false;
        uint32_t frame = tree->nodes[i].frame;
        if (frame != NO_INDEX && (!query->search || tree->frames->items[frame].matches))
            tally_add(&tallies[frame], &tree->frames->items[frame], i, &notes);
    }
    if (!surplus_notes_settle(&notes, err))
        return false;
    if (query->locate)
        locate_row(table, tree, query, tallies);
    return fill_table(table, tree, query, tallies, query->order, err);
}

void method_table_deinit(struct method_table *table)
{
    free(table->rows);
    free(table->spreads);
}

bool neighbours_init(struct neighbours *neighbours, const struct tree *tree,
                     const struct query *query, struct error *err)
{
    const struct frames *frames = tree->frames;
    *neighbours = (struct neighbours){0};
    if (!query->method)
        return error_set(err, ERROR_USAGE, "bad_parameter",
                         "Name a method, such as method=android.view.View.draw.");
    CLEANUP(free_pointer) bool *is_named = frames_named(frames, query->method, err);
    CLEANUP(free_pointer) struct tally *callers = allocate(frames->count, sizeof *callers, err);
    CLEANUP(free_pointer) struct tally *callees = allocate(frames->count, sizeof *callees, err);
    if (!is_named || !callers || !callees)
        return false;

    CLEANUP(surplus_notes_deinit) struct surplus_notes notes = {.tree = tree};
    struct tally own = {0};
    for (uint32_t i = 0; i < tree->count; i++) {
        if (!cancel_check_step(i, err))
            return false;
        uint32_t frame = tree->nodes[i].frame;
        if (frame == NO_INDEX)
            continue;
        uint32_t caller = tree->nodes[tree->nodes[i].parent].frame;
        if (caller != NO_INDEX && is_named[caller])
            tally_add(&callees[frame], &frames->items[frame], i, &notes);
        if (!is_named[frame])
            continue;
        if (caller != NO_INDEX)
            tally_add(&callers[caller], &frames->items[caller], i, &notes);
        tally_add(&own, own.row.frame ? own.row.frame : &frames->items[frame], i, &notes);
        neighbours->is_overloaded |= own.row.frame != &frames->items[frame];
    }
    if (!surplus_notes_settle(&notes, err))
        return false;
    neighbours->method = own.row;
    return fill_table(&neighbours->callers, tree, query, callers, ORDER_TOTAL, err) &&
           fill_table(&neighbours->callees, tree, query, callees, ORDER_TOTAL, err);
}

void neighbours_deinit(struct neighbours *neighbours)
{
    method_table_deinit(&neighbours->callers);
    method_table_deinit(&neighbours->callees);
}

bool tree_sum_matches(const struct tree *tree, uint64_t *method_count_out, uint64_t *total_ns_out,
                      struct error *err)
{
    CLEANUP(free_pointer) bool *was_seen = allocate(tree->frames->count, sizeof *was_seen, err);
    if (!was_seen)
        return false;
    CLEANUP(surplus_notes_deinit) struct surplus_notes notes = {.tree = tree};
    struct tally all = {0};
    *method_count_out = 0;
    for (uint32_t i = 0; i < tree->count; i++) {
        if (!cancel_check_step(i, err))
            return false;
        uint32_t frame = tree->nodes[i].frame;
        if (frame == NO_INDEX || !tree->frames->items[frame].matches)
            continue;
        tally_add(&all, NULL, i, &notes);
        *method_count_out += !was_seen[frame];
        was_seen[frame] = true;
    }
    if (!surplus_notes_settle(&notes, err))
        return false;
    *total_ns_out = method_total_ns(tree, &all.row);
    return true;
}
