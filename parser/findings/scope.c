#include "parser/findings/scope.h"

bool scope_init(struct scope *scope, const struct selection *selection, uint64_t from_ns,
                uint64_t to_ns, struct error *err)
{
    *scope = (struct scope){.query = *selection->query, .selection = *selection};
    scope->query.from_ns = from_ns;
    scope->query.to_ns = to_ns;
    scope->query.hide_idle = false;
    scope->query.hide_assumed = true;
    scope->selection.query = &scope->query;
    scope->selection.threads.count = 1;
    return tree_init(&scope->tree, &scope->selection, err);
}

void scope_deinit(struct scope *scope)
{
    tree_deinit(&scope->tree);
}

bool *frames_matching(const struct scope *scope, const char *const *patterns, struct error *err)
{
    const struct frames *frames = &scope->selection.frames;
    bool *is_match = allocate(frames->count, sizeof *is_match, err);
    for (uint32_t i = 0; is_match && i < frames->count; i++)
        is_match[i] = matches_any(frames->items[i].name, patterns);
    return is_match;
}

uint32_t next_match(const struct scope *scope, const bool *is_match, uint32_t node)
{
    while (node < scope->tree.count && !is_match[scope->tree.nodes[node].frame])
        node++;
    return node;
}

bool watch_methods(struct watch *watch, const struct scope *scope, const char *const *patterns,
                   struct error *err)
{
    const struct tree_node *nodes = scope->tree.nodes;
    CLEANUP(free_pointer) bool *is_match = frames_matching(scope, patterns, err);
    if (!is_match || !watch_init(watch, &scope->selection, err))
        return false;
    for (uint32_t i = 1; (i = next_match(scope, is_match, i)) < scope->tree.count; i = nodes[i].end)
        watch_add(watch, nodes[i].origin);
    watch_seal(watch);
    return true;
}

bool place_of(const struct scope *scope, uint32_t node, struct place *place_out, struct error *err)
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
                                .to_ns = selection_end_ns(&scope->selection)};
    for (size_t i = 0; i < depth; i++) {
        place_out->key = path_key(place_out->key, frame_hash(frame_at(scope, path[i])));
        place_out->is_below_idle |= frame_at(scope, path[i])->category == CATEGORY_IDLE;
    }
    return true;
}
