#include "parser/write/stack_table.h"

void stack_table_deinit(struct stack_table *stacks)
{
    tree_deinit(&stacks->shape);
    free(stacks->numbers);
    free(stacks->nodes.items);
}

bool stack_table_init(struct stack_table *stacks, const struct selection *selection, size_t thread,
                      struct error *err)
{
    if (!tree_init_shape(&stacks->shape, selection, thread, false, err))
        return false;
    stacks->numbers = allocate(stacks->shape.count, sizeof *stacks->numbers, err);
    return stacks->numbers && array_reserve(&stacks->nodes, stacks->shape.count, err);
}

void stack_table_add_new(struct stack_table *stacks, uint32_t node)
{
    const struct tree_node *nodes = stacks->shape.nodes;
    for (uint32_t above = node; above && !stacks->numbers[above]; above = nodes[above].parent)
        stacks->nodes.count++;
    for (uint32_t number = (uint32_t)stacks->nodes.count; node && !stacks->numbers[node];
         node = nodes[node].parent) {
        stacks->numbers[node] = number;
        stacks->nodes.items[--number] = node;
    }
}
