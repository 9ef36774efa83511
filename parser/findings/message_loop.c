#include "parser/findings/message_loop.h"

#include "parser/base/cancel.h"
#include "parser/findings/rules.h"
#include "parser/model/categories.h"

enum role { ROLE_WORK, ROLE_LOOP, ROLE_POLL, ROLE_FRAME };

// Goes by all of the thread's nodes, so that the selected range does not change what the loop is.
static bool find_roles(const struct selection *selection, uint8_t *roles, struct error *err)
{
    const struct frames *frames = &selection->frames;
    const struct index_slice slice = selection_thread(selection, 0)->nodes;
    const struct index_node *nodes = selection->index->nodes + slice.first;
    CLEANUP(free_pointer) bool *is_loop = frames_matching(frames, long_stretch_rule.methods, err);
    CLEANUP(free_pointer) bool *is_dispatch = frames_matching(frames, dispatch_methods, err);
    CLEANUP(free_pointer)
    bool *is_frame =
        frames_matching(frames, rule_patterns(&slow_frame_rule, selection->index), err);
    if (!is_loop || !is_dispatch || !is_frame)
        return false;
    for (uint32_t i = 1; i < slice.count; i++) {
        if (!cancel_check_step(i, err))
            return false;
        uint32_t frame = frame_of_method(frames, nodes[i].method);
        enum category category = frames->items[frame].category;
        enum role above = roles[nodes[i].parent];
        // A sampler seldom catches the loop between two messages, but it does see their handlers
        // differ.
        bool joins_messages =
            !selection_has_calls(selection) && is_dispatch[frame] && above == ROLE_LOOP;
        if (category_is_idle(category, above == ROLE_POLL))
            roles[i] = ROLE_POLL;
        else if (is_loop[frame] || joins_messages)
            roles[i] = ROLE_LOOP;
        else if (is_frame[frame] || above == ROLE_FRAME)
            roles[i] = ROLE_FRAME;
    }
    for (uint32_t i = slice.count; i-- > 1;)
        if (roles[i] != ROLE_WORK)
            roles[nodes[i].parent] = ROLE_LOOP;
    return true;
}

bool call_set_init_stretches(struct call_set *set, const struct selection *selection,
                             struct error *err)
{
    const struct index_thread *thread = selection_thread(selection, 0);
    CLEANUP(free_pointer) uint8_t *roles = allocate(thread->nodes.count, sizeof *roles, err);
    if (!roles || !call_set_init(set, selection, err) || !find_roles(selection, roles, err))
        return false;
    // simpleperf may have failed to unwind as far as the loop.
    bool would_show_loop =
        thread->is_main && !index_has_trait(selection->index, TRAIT_STACK_SAMPLES);
    // The loop has no section: the main thread returns to it between any two outermost ones.
    const bool has_sections = selection->index->source == SOURCE_SECTIONS;
    if (has_sections ? !thread->is_main : roles[0] == ROLE_WORK && !would_show_loop)
        return true;
    if (has_sections)
        roles[0] = ROLE_LOOP;
    for (uint32_t i = 0; i < thread->nodes.count; i++)
        if (roles[i] == ROLE_WORK)
            call_set_add(set, i);
    call_set_finish(set);
    return true;
}
