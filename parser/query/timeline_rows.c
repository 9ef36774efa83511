#include "parser/query/timeline_rows.h"

#include "parser/base/cancel.h"

// A block of this many pixels ends where the category changes, which gives dense rows their
// texture.
enum { MIN_BLOCK_PIXELS = 4 };

static bool place_nodes(struct timeline_rows *rows, const struct selection *selection,
                        struct error *err)
{
    const struct tree *shape = rows->shape;
    CLEANUP(free_pointer) uint32_t *shape_rows = allocate(shape->count, sizeof *shape_rows, err);
    if (!shape_rows)
        return false;
    shape_rows[0] = NO_INDEX; // So that the row below it is 0.
    for (uint32_t i = 1; i < shape->count; i++) {
        if (!cancel_check_step(i, err))
            return false;
        shape_rows[i] = shape_rows[shape->nodes[i].parent] + 1;
    }

    const struct index_node *stored =
        selection->index->nodes + selection_thread(selection, 0)->nodes.first;
    rows->nodes[0] = (struct placed_node){.row = NO_INDEX};
    for (uint32_t i = 1; i < shape->index_node_count; i++) {
        if (!cancel_check_step(i, err))
            return false;
        uint32_t heir = shape->node_of[i];
        bool is_shown = heir != NO_INDEX && heir && shape->nodes[heir].origin == i;
        const struct frame *frame = &selection->frames.items[stored[i].method];
        rows->nodes[i] = (struct placed_node){
            .parent = stored[i].parent,
            .depth = rows->nodes[stored[i].parent].depth + 1,
            .row = is_shown ? shape_rows[heir] : NO_INDEX,
            .category = (uint8_t)frame->category,
            .matches = frame->matches,
        };
        rows->max_depth = (uint32_t)max_u64(rows->max_depth, rows->nodes[i].depth);
    }
    return true;
}

bool timeline_rows_init(struct timeline_rows *rows, struct timeline *timeline,
                        const struct selection *selection, const struct tree *shape,
                        struct timeline_view view, struct error *err)
{
    *rows = (struct timeline_rows){
        .timeline = timeline,
        .view = view,
        .shape = shape,
        .nodes = allocate(shape->index_node_count, sizeof *rows->nodes, err),
        .keys = tree_keys(shape, err),
        .growing = allocate(view.row_count, sizeof *rows->growing, err),
    };
    if (!rows->nodes || !rows->keys || !rows->growing)
        return false;
    for (size_t i = 0; i < view.row_count; i++)
        rows->growing[i].row = NO_INDEX;
    return place_nodes(rows, selection, err);
}

void timeline_rows_deinit(struct timeline_rows *rows)
{
    free(rows->nodes);
    free(rows->keys);
    free(rows->growing);
}

static bool end_block(struct timeline_rows *rows, struct timeline_block *block, struct error *err)
{
    if (block->row != NO_INDEX && !array_push(&rows->timeline->blocks, err, *block))
        return false;
    block->row = NO_INDEX;
    return true;
}

static bool add_narrow_call(struct timeline_rows *rows, const struct placed_node *node,
                            uint64_t start_ns, uint64_t end_ns, struct error *err)
{
    struct timeline_block *block = &rows->growing[node->row - rows->view.top_row];
    uint64_t pixel_ns = rows->view.min_ns;
    bool differs = block->category != node->category || block->matches != node->matches;
    if (block->row == NO_INDEX || start_ns >= block->end_ns + pixel_ns ||
        (differs && start_ns >= block->start_ns + MIN_BLOCK_PIXELS * pixel_ns)) {
        start_ns =
            block->row == NO_INDEX ? start_ns : min_u64(max_u64(start_ns, block->end_ns), end_ns);
        if (!end_block(rows, block, err))
            return false;
        *block = (struct timeline_block){.row = node->row, .start_ns = start_ns};
    }
    block->end_ns = max_u64(block->end_ns, end_ns);
    block->matches |= node->matches;
    if (end_ns - start_ns >= block->longest_ns) {
        block->longest_ns = end_ns - start_ns;
        block->category = node->category;
    }
    return true;
}

bool timeline_rows_add_call(struct timeline_rows *rows, uint32_t node, struct times start,
                            struct times end, uint32_t flags, struct error *err)
{
    const struct timeline_view *view = &rows->view;
    const struct placed_node *placed = &rows->nodes[node];
    bool ends_before = end.wall_ns <= view->from_ns && start.wall_ns < view->from_ns;
    if (placed->row == NO_INDEX || placed->row < view->top_row || ends_before ||
        start.wall_ns >= view->to_ns)
        return true;
    if (placed->row - view->top_row >= view->row_count)
        return rows->timeline->is_deeper = true;
    if (end.wall_ns - start.wall_ns < view->min_ns)
        return add_narrow_call(rows, placed, start.wall_ns, end.wall_ns, err);

    uint32_t heir = rows->shape->node_of[node];
    struct timeline_call call = {
        .row = placed->row,
        .frame = rows->shape->nodes[heir].frame,
        .flags = flags,
        .key = rows->keys[heir],
        .start_ns = start.wall_ns,
        .duration = {end.wall_ns - start.wall_ns, end.cpu_ns - start.cpu_ns},
    };
    return array_push(&rows->timeline->calls, err, call);
}

bool timeline_rows_finish(struct timeline_rows *rows, struct error *err)
{
    for (size_t i = 0; i < rows->view.row_count; i++)
        if (!end_block(rows, &rows->growing[i], err))
            return false;
    return true;
}
