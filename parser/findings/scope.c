#include "parser/findings/scope.h"

#include "parser/model/categories.h"

bool scope_init(struct scope *scope, const struct selection *selection, uint64_t from_ns,
                uint64_t to_ns, struct error *err)
{
    return scope_init_thread(scope, selection, selection->threads.items[0], from_ns, to_ns, err);
}

bool scope_init_thread(struct scope *scope, const struct selection *selection, uint32_t thread,
                       uint64_t from_ns, uint64_t to_ns, struct error *err)
{
    *scope = (struct scope){.query = *selection->query, .selection = *selection, .thread = thread};
    scope->query.from_ns = from_ns;
    scope->query.to_ns = to_ns;
    scope->query.hide_idle = false;
    scope->query.trims_workers = true;
    scope->selection.query = &scope->query;
    scope->selection.threads.items = &scope->thread;
    scope->selection.threads.count = 1;
    return tree_init(&scope->tree, &scope->selection, err);
}

void scope_deinit(struct scope *scope)
{
    tree_deinit(&scope->tree);
}

bool scope_place(const struct scope *scope, uint32_t node, struct place *place_out,
                 struct error *err)
{
    const struct tree_node *nodes = scope->tree.nodes;
    size_t depth = 0;
    for (uint32_t at = node; at; at = nodes[at].parent)
        depth++;
    CLEANUP(free_pointer) uint32_t *path = allocate(depth, sizeof *path, err);
    if (!path)
        return false;
    for (size_t i = depth; i--; node = nodes[node].parent)
        path[i] = node;
    *place_out = (struct place){.from_ns = scope->query.from_ns,
                                .to_ns = selection_end_ns(&scope->selection),
                                .thread_id = selection_thread(&scope->selection, 0)->id};
    bool is_idle = false;
    for (size_t i = 0; i < depth; i++) {
        const struct frame *frame = scope_frame(scope, path[i]);
        is_idle = category_is_idle(frame->category, is_idle);
        if (!is_idle)
            place_out->key = path_key(place_out->key, frame_hash(frame));
    }
    return true;
}
