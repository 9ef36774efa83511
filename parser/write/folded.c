// Folded stacks: a line "thread;outer;inner NANOSECONDS" for each stack with self time.
#include "parser/query/flame.h"
#include "parser/write/writers.h"

#include "parser/base/cancel.h"

#include <assert.h>

// The stack of the node last visited, as text.
struct stack_text {
    ARRAY(char) text;
    ARRAY(size_t) ends; // Of each frame's name.
};

static void stack_text_deinit(struct stack_text *stack)
{
    free(stack->text.items);
    free(stack->ends.items);
}

static bool set_frame(struct stack_text *stack, uint32_t depth, const char *name, struct error *err)
{
    assert(depth <= stack->ends.count); // Parents come first.
    stack->ends.count = depth;
    stack->text.count = depth ? stack->ends.items[depth - 1] : 0;
    if (!array_reserve(&stack->text, strlen(name) + 1, err))
        return false;
    assert(stack->text.items);
    if (depth)
        stack->text.items[stack->text.count++] = ';';
    while (*name) {
        size_t control = text_control_length(name);
        stack->text.items[stack->text.count++] = (char)(control || *name == ';' ? '_' : *name);
        name += control ? control : 1;
    }
    return array_push(&stack->ends, err, stack->text.count);
}

// Each line repeats its whole stack, so the size can grow with the square of the depth.
static bool check_size(const struct tree *tree, const struct flame *flame, struct stack_text *stack,
                       const struct writer *out, struct error *err)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < flame->nodes.count; i++) {
        const struct flame_node *node = &flame->nodes.items[i];
        if (!cancel_check_step(i, err) ||
            !set_frame(stack, node->depth, flame_node_name(tree, node), err))
            return false;
        bytes += flame_node_self_ns(tree, node) ? stack->text.count + strlen(" 1\n") : 0;
    }
    return writer_check_room(out, bytes, err);
}

bool write_folded(const struct tree *tree, const struct query *query, struct writer *out,
                  struct error *err)
{
    CLEANUP(flame_deinit) struct flame flame = {0};
    CLEANUP(stack_text_deinit) struct stack_text stack = {0};
    if (!flame_init(&flame, tree, query, WHOLE_FLAME, err) ||
        !check_size(tree, &flame, &stack, out, err))
        return false;
    for (size_t i = 0; i < flame.nodes.count && !writer_failed(out); i++) {
        const struct flame_node *node = &flame.nodes.items[i];
        if (!set_frame(&stack, node->depth, flame_node_name(tree, node), err))
            return false;
        uint64_t self_ns = flame_node_self_ns(tree, node);
        if (!self_ns)
            continue;
        write_bytes(out, stack.text.items, stack.text.count);
        write_char(out, ' ');
        write_u64(out, self_ns);
        write_char(out, '\n');
    }
    return true;
}
