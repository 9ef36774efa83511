#include "parser/query/flame_page.h"

// A stack can be deeper than one reply may be long.
enum { MAX_ANCESTORS = 512 };

struct row_state {
    uint32_t end_row;
    uint32_t new_number;
    bool has_open_child;
    bool is_kept;
};

static bool find_open_rows(struct flame_page *page, const struct flame *flame,
                           struct row_state *states, struct error *err)
{
    for (uint32_t row = page->row_count; row--;) {
        const struct flame_node *node = &flame->nodes.items[row];
        struct row_state *state = &states[row];
        bool is_open = state->end_row != 0;
        state->end_row = is_open ? state->end_row : row + 1;
        page->max_depth = (uint32_t)max_u64(page->max_depth, node->depth);
        if (is_open && !state->has_open_child &&
            !array_push(&page->open, err, (struct table_row){node->key, row, state->end_row}))
            return false;
        if (node->parent == NO_INDEX)
            continue;
        struct row_state *parent = &states[node->parent];
        parent->end_row = (uint32_t)max_u64(parent->end_row, state->end_row);
        parent->has_open_child |= is_open;
    }
    return true;
}

static void keep_with_ancestors(const struct flame *flame, struct row_state *states, uint32_t row)
{
    for (size_t i = 0; i <= MAX_ANCESTORS && row != NO_INDEX && !(i && states[row].is_kept); i++) {
        states[row].is_kept = true;
        row = flame->nodes.items[row].parent;
    }
}

bool flame_page_init(struct flame_page *page, struct flame *flame, uint64_t offset, uint64_t limit,
                     struct error *err)
{
    *page = (struct flame_page){.row_count = (uint32_t)flame->nodes.count};
    CLEANUP(free_pointer) struct row_state *states = allocate(page->row_count, sizeof *states, err);
    if (!states || !find_open_rows(page, flame, states, err))
        return false;
    keep_with_ancestors(flame, states, flame->selected);
    for (uint64_t row = offset; row < page->row_count && row - offset < limit; row++)
        keep_with_ancestors(flame, states, (uint32_t)row);

    flame->nodes.count = 0;
    for (uint32_t row = 0; row < page->row_count; row++) {
        states[row].new_number = states[row].is_kept ? (uint32_t)flame->nodes.count : NO_INDEX;
        if (!states[row].is_kept)
            continue;
        struct flame_node node = flame->nodes.items[row];
        if (node.parent != NO_INDEX)
            node.parent = states[node.parent].new_number;
        flame->nodes.items[flame->nodes.count++] = node;
        if (!array_push(&page->rows, err, (struct table_row){node.key, row, states[row].end_row}))
            return false;
    }
    if (flame->selected != NO_INDEX)
        flame->selected = states[flame->selected].new_number;
    return true;
}

void flame_page_deinit(struct flame_page *page)
{
    free(page->rows.items);
    free(page->open.items);
}
