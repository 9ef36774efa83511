#include "parser/findings/message_loop.h"

enum role { ROLE_WORK, ROLE_LOOP, ROLE_POLL };

// Goes by all of the thread's nodes, so that the selected range does not change what the loop is.
static bool find_roles(const struct scope *scope, uint8_t *roles, struct error *err)
{
    const struct selection *selection = &scope->selection;
    const struct index_slice slice = selected_thread(selection, 0)->nodes;
    const struct index_node *nodes = selection->index->nodes + slice.first;
    CLEANUP(free_pointer) bool *is_loop = frames_matching(scope, long_stretch_rule.methods, err);
    CLEANUP(free_pointer) bool *is_dispatch = frames_matching(scope, dispatch_methods, err);
    if (!is_loop || !is_dispatch)
        return false;
    for (uint32_t i = 1; i < slice.count; i++) {
        uint32_t frame = frame_of_method(&selection->frames, nodes[i].method);
        enum category category = selection->frames.items[frame].category;
        enum role above = roles[nodes[i].parent];
        // A sampler seldom catches the loop between two messages, but it does see their handlers
        // differ.
        bool joins_messages = !has_calls(selection) && is_dispatch[frame] && above == ROLE_LOOP;
        if (category == CATEGORY_IDLE || (above == ROLE_POLL && category == CATEGORY_NATIVE))
            roles[i] = ROLE_POLL;
        else if (is_loop[frame] || joins_messages)
            roles[i] = ROLE_LOOP;
    }
    for (uint32_t i = slice.count; i-- > 1;)
        if (roles[i] != ROLE_WORK)
            roles[nodes[i].parent] = ROLE_LOOP;
    return true;
}

bool watch_outside_loop(struct watch *watch, const struct scope *scope, struct error *err)
{
    const struct index_thread *thread = selected_thread(&scope->selection, 0);
    CLEANUP(free_pointer) uint8_t *roles = allocate(thread->nodes.count, sizeof *roles, err);
    if (!roles || !watch_init(watch, &scope->selection, err) || !find_roles(scope, roles, err))
        return false;
    // simpleperf may have failed to unwind as far as the loop.
    bool would_show_loop =
        thread->is_main && scope->selection.index->facts.layout != LAYOUT_SIMPLEPERF;
    if (roles[0] == ROLE_WORK && !would_show_loop)
        return true;
    for (uint32_t i = 0; i < thread->nodes.count; i++)
        if (roles[i] == ROLE_WORK)
            watch_add(watch, i);
    watch_seal(watch);
    return true;
}
