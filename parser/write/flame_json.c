// The viewer's flame graph.
#include "parser/query/flame.h"
#include "parser/query/methods.h"
#include "parser/write/used_frames.h"
#include "parser/write/writers.h"

// No reply with more nodes than this fits, so building one stops there.
enum { MAX_NODES = MAX_REPLY_BYTES / 50, OPEN_CHILDREN = 500 };

// Also numbers the frames that the graph uses.
static size_t estimate_bytes(const struct flame *flame, struct used_frames *used)
{
    enum { SMALL_COLUMNS_BYTES = 20 };
    size_t bytes = 0;
    used_frames_clear(used);
    for (size_t i = 0; i < flame->nodes.count; i++) {
        const struct flame_node *node = &flame->nodes.items[i];
        const uint64_t numbers[] = {node->key,           node->start_ns,     node->width_ns,
                                    node->calls,         node->self.wall_ns, node->self.cpu_ns,
                                    node->total.wall_ns, node->total.cpu_ns};
        for (size_t n = 0; n < COUNT_OF(numbers); n++)
            bytes += json_number_bytes(numbers[n]);
        bytes += SMALL_COLUMNS_BYTES;
        if (node->kind == FLAME_METHOD)
            use_frame(used, node->frame);
    }
    return bytes + used->text_bytes;
}

// Shows less: fewer of the narrow nodes while there are any, and after that fewer rows.
static bool coarsen(struct flame_view *view)
{
    if (view->open_children > 1)
        view->open_children /= 2;
    else if (!view->open_children && view->min_ns < (view->right_ns - view->left_ns) / 4)
        view->min_ns *= 2;
    else if (view->row_count > 1)
        view->row_count /= 2;
    else
        return false;
    return true;
}

static bool choose_view(const struct selection *selection, const struct tree *tree,
                        struct flame_view *view_out, struct error *err)
{
    const struct query *query = selection->query;
    uint64_t total_ns;
    if (!flame_total(selection, tree, &total_ns, err))
        return false;
    *view_out = (struct flame_view){
        .left_ns = min_u64(query->left_ns, total_ns),
        .right_ns = min_u64(query->right_ns, total_ns),
        .top_row = query->top_row,
        .row_count = query->row_count,
        .max_nodes = MAX_NODES,
        .open_children = query->width_px ? 0 : OPEN_CHILDREN,
    };
    if (query->width_px)
        view_out->min_ns = max_u64((view_out->right_ns - view_out->left_ns) / query->width_px, 1);
    return true;
}

static void put_clock_columns(struct json *json, const struct index_facts *facts,
                              const struct flame *flame)
{
    if (facts->has_wall) {
        JSON_COLUMN(json, "self_wall_ns", flame->nodes, json_put_number, item->self.wall_ns);
        JSON_COLUMN(json, "total_wall_ns", flame->nodes, json_put_number, item->total.wall_ns);
    } else {
        json_put_literal(json, "self_wall_ns", "null");
        json_put_literal(json, "total_wall_ns", "null");
    }
    if (facts->has_cpu) {
        JSON_COLUMN(json, "self_cpu_ns", flame->nodes, json_put_number, item->self.cpu_ns);
        JSON_COLUMN(json, "total_cpu_ns", flame->nodes, json_put_number, item->total.cpu_ns);
    } else {
        json_put_literal(json, "self_cpu_ns", "null");
        json_put_literal(json, "total_cpu_ns", "null");
    }
}

static void put_nodes(struct json *json, const struct selection *selection,
                      const struct flame *flame, struct used_frames *used)
{
    json_open(json, "nodes", '{');
    JSON_COLUMN(json, "parent", flame->nodes, json_put_index, item->parent);
    JSON_COLUMN(json, "depth", flame->nodes, json_put_number, item->depth);
    JSON_COLUMN(json, "frame", flame->nodes, json_put_index,
                item->kind == FLAME_METHOD ? use_frame(used, item->frame) : NONE);
    JSON_COLUMN(json, "key", flame->nodes, json_put_number, item->key);
    JSON_COLUMN(json, "flags", flame->nodes, json_put_number, item->flags);
    JSON_COLUMN(json, "start_ns", flame->nodes, json_put_number, item->start_ns);
    JSON_COLUMN(json, "width_ns", flame->nodes, json_put_number, item->width_ns);
    JSON_COLUMN(json, "children", flame->nodes, json_put_number, item->children);
    put_clock_columns(json, &selection->index->facts, flame);
    if (has_calls(selection))
        JSON_COLUMN(json, "calls", flame->nodes, json_put_number, item->calls);
    else
        json_put_literal(json, "calls", "null");
    json_close(json, '}');
}

static bool put_sums(struct json *json, const struct selection *selection, const struct tree *tree,
                     struct error *err)
{
    enum clock_kind clock = selection->clock;
    json_put_text(json, "clock", clock_names[clock]);
    json_put_number(json, "idle_ns", on_clock(clock, tree->idle));
    json_put_number(json, "assumed_ns", on_clock(clock, tree->assumed));
    json_put_number(json, "filtered_ns", on_clock(clock, tree->filtered));
    json_open(json, "categories", '{');
    for (size_t i = 0; i < CATEGORY_COUNT; i++)
        json_put_number(json, category_names[i], on_clock(clock, tree->by_category[i]));
    json_close(json, '}');
    if (!selection->query->search) {
        json_put_literal(json, "matches", "null");
        return true;
    }
    uint64_t method_count;
    struct times total;
    if (!sum_matches(selection, tree, &method_count, &total, err))
        return false;
    json_open(json, "matches", '{');
    json_put_number(json, "methods", method_count);
    json_put_number(json, "total_ns", on_clock(clock, total));
    json_close(json, '}');
    return true;
}

bool write_flame_json(const struct selection *selection, struct writer *out, struct error *err)
{
    CLEANUP(tree_deinit) struct tree tree = {0};
    CLEANUP(flame_deinit) struct flame flame = {0};
    CLEANUP(used_frames_deinit) struct used_frames used = {0};
    struct flame_view view;
    if (!tree_init(&tree, selection, err) || !used_frames_init(&used, &selection->frames, err) ||
        !choose_view(selection, &tree, &view, err))
        return false;
    do {
        flame_deinit(&flame);
        if (!flame_init(&flame, selection, &tree, view, err))
            return false;
    } while ((estimate_bytes(&flame, &used) > MAX_REPLY_BYTES || flame.is_full) && coarsen(&view));

    struct json json = {.out = out};
    json_open(&json, NULL, '{');
    if (!put_sums(&json, selection, &tree, err))
        return false;
    json_put_number(&json, "total_ns", flame.total_ns);
    json_put_number(&json, "left_ns", view.left_ns);
    json_put_number(&json, "right_ns", view.right_ns);
    json_put_number(&json, "min_ns", view.min_ns);
    json_put_flag(&json, "deeper", flame.is_deeper);
    json_put_number_or_null(&json, "selected", flame.selected != NONE, flame.selected);
    json_put_frames(&json, &used);
    put_nodes(&json, selection, &flame, &used);
    write_unescaped(out, "}\n");
    return true;
}
