#include "parser/write/flame_json.h"

#include "parser/base/sort.h"
#include "parser/query/flame_page.h"
#include "parser/query/methods.h"
#include "parser/query/paths.h"
#include "parser/write/set_parts.h"
#include "parser/write/used_frames.h"
#include "parser/write/writers.h"

// No reply with more nodes than this fits, so building one stops there.
enum { MAX_NODES = MAX_REPLY_BYTES / 50 };

static void number_frames(const struct flame *flame, struct used_frames *used)
{
    used_frames_clear(used);
    for (size_t i = 0; i < flame->nodes.count; i++)
        if (flame->nodes.items[i].kind == FLAME_METHOD)
            used_frames_add(used, flame->nodes.items[i].frame);
}

// Also numbers the frames that the graph uses.
static size_t estimate_bytes(const struct tree *tree, const struct flame *flame,
                             size_t extra_node_bytes, struct used_frames *used)
{
    enum { SMALL_COLUMNS_BYTES = 20 };
    size_t bytes = 0;
    number_frames(flame, used);
    for (size_t i = 0; i < flame->nodes.count; i++) {
        const struct flame_node *node = &flame->nodes.items[i];
        const uint64_t numbers[] = {node->key,           node->start_ns,     node->width_ns,
                                    node->calls,         node->self.wall_ns, node->self.cpu_ns,
                                    node->total.wall_ns, node->total.cpu_ns};
        for (size_t n = 0; n < COUNT_OF(numbers); n++)
            bytes += json_number_bytes(numbers[n]);
        if (tree_sums_waiting(tree))
            bytes += json_number_bytes(flame_node_self_ns(tree, node)) +
                     json_number_bytes(flame_node_total_ns(tree, node));
        bytes += SMALL_COLUMNS_BYTES + extra_node_bytes;
    }
    return bytes + used->text_bytes;
}

// Shows less: fewer of the narrow nodes while there are any, and after that fewer rows.
static bool coarsen(struct flame_view *view)
{
    if (view->min_ns < (view->right_ns - view->left_ns) / 4)
        view->min_ns *= 2;
    else if (view->row_count > 1)
        view->row_count /= 2;
    else
        return false;
    return true;
}

static bool choose_view(const struct tree *tree, const struct query *query,
                        struct flame_view *view_out, struct error *err)
{
    if (!query->width_px) {
        *view_out = (struct flame_view){.row_count = UINT32_MAX, .is_table = true};
        return true;
    }
    uint64_t total_ns;
    if (!flame_total(tree, query, &total_ns, err))
        return false;
    *view_out = (struct flame_view){
        .left_ns = min_u64(query->left_ns, total_ns),
        .right_ns = min_u64(query->right_ns, total_ns),
        .top_row = query->top_row,
        .row_count = query->row_count,
        .max_nodes = MAX_NODES,
    };
    view_out->min_ns = max_u64((view_out->right_ns - view_out->left_ns) / query->width_px, 1);
    return true;
}

static void put_node_columns(struct json *json, const struct tree *tree, const struct flame *flame,
                             struct used_frames *used)
{
    JSON_COLUMN(json, "parent", flame->nodes, json_put_index, item->parent);
    JSON_COLUMN(json, "depth", flame->nodes, json_put_number, item->depth);
    JSON_COLUMN(json, "frame", flame->nodes, json_put_index,
                item->kind == FLAME_METHOD ? used_frames_add(used, item->frame) : NO_INDEX);
    JSON_COLUMN(json, "key", flame->nodes, json_put_number, item->key);
    JSON_COLUMN(json, "flags", flame->nodes, json_put_number, item->flags);
    JSON_COLUMN(json, "start_ns", flame->nodes, json_put_number, item->start_ns);
    JSON_COLUMN(json, "width_ns", flame->nodes, json_put_number, item->width_ns);
    JSON_COLUMN(json, "children", flame->nodes, json_put_number, item->children);
    if (json_has(json, "self_wall_ns", tree->timing.has_wall))
        JSON_COLUMN(json, "self_wall_ns", flame->nodes, json_put_number, item->self.wall_ns);
    if (json_has(json, "total_wall_ns", tree->timing.has_wall))
        JSON_COLUMN(json, "total_wall_ns", flame->nodes, json_put_number, item->total.wall_ns);
    if (json_has(json, "self_cpu_ns", tree->timing.has_cpu))
        JSON_COLUMN(json, "self_cpu_ns", flame->nodes, json_put_number, item->self.cpu_ns);
    if (json_has(json, "total_cpu_ns", tree->timing.has_cpu))
        JSON_COLUMN(json, "total_cpu_ns", flame->nodes, json_put_number, item->total.cpu_ns);
    if (tree->merged && json_has(json, "self_waiting_ns", tree_sums_waiting(tree)))
        JSON_COLUMN(json, "self_waiting_ns", flame->nodes, json_put_number,
                    flame_node_self_ns(tree, item));
    if (tree->merged && json_has(json, "total_waiting_ns", tree_sums_waiting(tree)))
        JSON_COLUMN(json, "total_waiting_ns", flame->nodes, json_put_number,
                    flame_node_total_ns(tree, item));
    if (json_has(json, "calls", tree_has_calls(tree)))
        JSON_COLUMN(json, "calls", flame->nodes, json_put_number, item->calls);
}

static bool put_sums(struct json *json, const struct tree *tree, const struct query *query,
                     struct error *err)
{
    enum clock_kind clock = tree->timing.clock;
    json_put_text(json, "clock", clock_names[clock]);
    json_put_number(json, "idle_ns", times_on_clock(clock, tree->idle));
    json_put_number(json, "assumed_ns", times_on_clock(clock, tree->assumed));
    json_put_number(json, "filtered_ns", times_on_clock(clock, tree->filtered));
    json_open(json, "categories", '{');
    for (size_t i = 0; i < CATEGORY_COUNT; i++)
        json_put_number(json, category_names[i], times_on_clock(clock, tree->by_category[i]));
    json_close(json, '}');
    if (!json_has(json, "matches", query->search))
        return true;
    uint64_t method_count;
    uint64_t total_ns;
    if (!tree_sum_matches(tree, &method_count, &total_ns, err))
        return false;
    json_open(json, "matches", '{');
    json_put_number(json, "methods", method_count);
    json_put_number(json, "total_ns", total_ns);
    json_close(json, '}');
    return true;
}

// Selects the path that `find` or `method` asks for, and puts its key into `query`.
static bool lay_out(struct flame *flame, const struct tree *tree, struct query *query,
                    struct flame_view view, struct error *err)
{
    bool is_chosen = !query->find && (query->selected_key || !query->method);
    flame_deinit(flame);
    if (is_chosen && !flame_init(flame, tree, query, view, err))
        return false;
    if (is_chosen && (flame->selected != NO_INDEX || !query->method))
        return true;
    if (!paths_find(tree, query, is_bottom_up(query), &query->selected_key, err))
        return false;
    query->find = FIND_NONE;
    query->method = NULL;
    flame_deinit(flame);
    return flame_init(flame, tree, query, view, err);
}

static void put_table(struct json *json, const struct flame_page *page)
{
    json_open(json, "table", '{');
    json_put_number(json, "row_count", page->row_count);
    json_put_number(json, "max_depth", page->max_depth);
    JSON_COLUMN(json, "row", page->rows, json_put_number, item->row);
    JSON_COLUMN(json, "end_row", page->rows, json_put_number, item->end_row);
    JSON_COLUMN(json, "open_key", page->open, json_put_number, item->key);
    JSON_COLUMN(json, "open_row", page->open, json_put_number, item->row);
    json_close(json, '}');
}

struct laid_out {
    const struct flame *flame;
    struct flame_view view;
    const struct flame_page *page; // Only for a table.
    struct used_frames *used;
};

static bool put_reply(struct json *json, const char *key, const struct tree *tree,
                      const struct query *query, struct laid_out graph, struct extra_columns extra,
                      struct error *err)
{
    const struct flame *flame = graph.flame;
    json_open(json, key, '{');
    if (!json_put_set(json, tree, err) || !put_sums(json, tree, query, err))
        return false;
    json_put_number(json, "total_ns", flame->total_ns);
    json_put_number(json, "left_ns", graph.view.left_ns);
    json_put_number(json, "right_ns", graph.view.right_ns);
    json_put_number(json, "min_ns", graph.view.min_ns);
    json_put_flag(json, "deeper", flame->is_deeper);
    json_put_number_or_null(json, "selected", flame->selected != NO_INDEX, flame->selected);
    if (graph.view.is_table)
        put_table(json, graph.page);
    json_put_frames(json, graph.used);
    json_open(json, "nodes", '{');
    put_node_columns(json, tree, flame, graph.used);
    if (extra.put)
        extra.put(json, flame, extra.context);
    json_close(json, '}');
    json_close(json, '}');
    return true;
}

bool json_put_flame(struct json *json, const char *key, const struct tree *tree,
                    const struct query *query, struct extra_columns extra, struct error *err)
{
    CLEANUP(flame_deinit) struct flame flame = {0};
    CLEANUP(used_frames_deinit) struct used_frames used = {0};
    CLEANUP(flame_page_deinit) struct flame_page page = {0};
    struct query resolved = *query;
    struct flame_view view;
    if (!used_frames_init(&used, tree->frames, err) || !choose_view(tree, query, &view, err))
        return false;
    do {
        if (!lay_out(&flame, tree, &resolved, view, err) ||
            (view.is_table && !flame_page_init(&page, &flame, query->offset, query->limit, err)))
            return false;
    } while ((estimate_bytes(tree, &flame, extra.node_bytes, &used) > MAX_REPLY_BYTES ||
              flame.is_full) &&
             !view.is_table && coarsen(&view));

    return put_reply(json, key, tree, query, (struct laid_out){&flame, view, &page, &used}, extra,
                     err);
}

static int compare_descending(const void *left, const void *right, void *context)
{
    (void)context;
    return compare_u64(*(const uint64_t *)right, *(const uint64_t *)left);
}

// The least time that at most `max_paths` of the tree's nodes reach; 0 if it has no more than that.
static bool find_min_time(const struct tree *tree, size_t max_paths, uint64_t *min_ns_out,
                          struct error *err)
{
    *min_ns_out = 0;
    if (tree->count <= max_paths)
        return true;
    CLEANUP(free_pointer) uint64_t *times_ns = allocate(tree->count, sizeof *times_ns, err);
    if (!times_ns)
        return false;
    for (uint32_t i = 0; i < tree->count; i++)
        times_ns[i] = tree->nodes[i].frame == NO_INDEX ? 0 : tree_ns(tree, tree->nodes[i].total);
    if (!sort_cancellable(times_ns, tree->count, sizeof *times_ns, compare_descending, NULL, err))
        return false;
    *min_ns_out = times_ns[max_paths] + 1;
    return true;
}

bool json_put_heaviest_flame(struct json *json, const char *key, const struct tree *tree,
                             size_t max_paths, struct extra_columns extra, struct error *err)
{
    CLEANUP(flame_deinit) struct flame flame = {0};
    CLEANUP(used_frames_deinit) struct used_frames used = {0};
    const struct query query = {0};
    struct flame_view view = {.right_ns = tree_ns(tree, tree->total), .row_count = UINT32_MAX};
    if (!used_frames_init(&used, tree->frames, err) ||
        !find_min_time(tree, max_paths, &view.min_ns, err) ||
        !flame_init(&flame, tree, &query, view, err))
        return false;
    number_frames(&flame, &used);
    return put_reply(json, key, tree, &query, (struct laid_out){&flame, view, .used = &used}, extra,
                     err);
}

bool write_flame_json(const struct tree *tree, const struct query *query, struct writer *out,
                      struct error *err)
{
    if (!json_put_flame(&(struct json){.out = out}, NULL, tree, query, (struct extra_columns){0},
                        err))
        return false;
    write_char(out, '\n');
    return true;
}
