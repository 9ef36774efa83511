// A trace or a merged set as a page. It holds the replies that the viewer would ask a server for,
// whole: once for the selection, and once for each of its busiest threads.
#include "parser/merge/waiting.h"
#include "parser/query/selection_tree.h"
#include "parser/query/transforms.h"
#include "parser/write/caption.h"
#include "parser/write/flame_json.h"
#include "parser/write/methods_data.h"
#include "parser/write/offline_page.h"
#include "parser/write/set_parts.h"
#include "parser/write/writers.h"

#include "parser/base/cancel.h"

enum { MAX_THREAD_VIEWS = 32 };

struct page {
    const struct tree *tree;
    const struct query *query;
    const struct selection *selection; // NULL for a merged set.
    struct {
        uint32_t *items;
        size_t count;
    } roots; // Of the threads that have a view of their own.
};

static void page_deinit(struct page *page)
{
    free(page->roots.items);
}

// The main thread first, and then by their work, in which waiting does not count where it is known.
static int compare_roots(const void *left, const void *right, void *context)
{
    const struct tree *tree = context;
    const struct tree_node *a = &tree->nodes[*(const uint32_t *)left];
    const struct tree_node *b = &tree->nodes[*(const uint32_t *)right];
    int order = tree->threads[b->origin].is_main - tree->threads[a->origin].is_main;
    order = order ? order : compare_u64(b->total.cpu_ns, a->total.cpu_ns);
    order = order ? order : compare_u64(b->total.wall_ns, a->total.wall_ns);
    return order ? order : compare_u64(a->origin, b->origin);
}

static bool choose_threads(struct page *page, struct error *err)
{
    const struct tree *tree = page->tree;
    uint32_t *roots = page->roots.items = allocate(tree->thread_count, sizeof *roots, err);
    if (!roots)
        return false;
    size_t count = 0;
    for (uint32_t root = 0; root < tree->count && tree->thread_count > 1;
         root = tree->nodes[root].end)
        if (tree->nodes[root].end > root + 1)
            roots[count++] = root;
    qsort_r(roots, count, sizeof *roots, compare_roots, (void *)tree);
    page->roots.count = min_u64(count, MAX_THREAD_VIEWS);
    return true;
}

// Some threads of a tree. It points into itself, so it must not be moved.
struct part {
    struct merged_tree view; // Of one trace, only its `tree` is used.
};

static void part_deinit(struct part *part)
{
    tree_deinit(&part->view.tree);
}

// Lets a part of a set's tree find how its times are spread over the traces.
static bool tie_to_set(struct part *part, const struct tree *tree, uint32_t first,
                       struct error *err)
{
    struct tree *copy = &part->view.tree;
    if (!(copy->node_of = allocate(tree->index_node_count, sizeof *copy->node_of, err)))
        return false;
    part->view.set = tree->merged->set;
    copy->merged = &part->view;
    copy->index_node_count = tree->index_node_count;
    for (uint32_t path = 0; path < tree->index_node_count; path++) {
        const uint32_t node = tree->node_of[path];
        copy->node_of[path] = node >= first && node - first < copy->count ? node - first : NO_INDEX;
    }
    return true;
}

// Copies the nodes of whole threads, and keeps these categories of them; 0 keeps all.
static bool part_init(struct part *part, const struct tree *tree, uint32_t first, uint32_t end,
                      uint32_t categories, struct error *err)
{
    struct tree *copy = &part->view.tree;
    *copy = (struct tree){.count = end - first,
                          .frames = tree->frames,
                          .thread_count = tree->thread_count,
                          .timing = tree->timing};
    if (!(copy->nodes = allocate(copy->count, sizeof *copy->nodes, err)))
        return false;
    for (uint32_t i = 0; i < copy->count; i++) {
        if (!cancel_check_step(i, err))
            return false;
        struct tree_node *node = &copy->nodes[i];
        *node = tree->nodes[first + i];
        node->parent -= node->parent == NO_INDEX ? 0 : first;
        tree_node_clear_sums(node);
    }
    return (!tree->merged || tie_to_set(part, tree, first, err)) &&
           (tree_sums_waiting(copy) ? waiting_transform : tree_transform)(
               copy, &(struct query){.categories = categories}, (struct transform_options){0}, err);
}

// Leaves the object open.
static bool open_view(struct json *json, const struct tree *tree, uint32_t first, uint32_t end,
                      size_t max_rows, struct error *err)
{
    CLEANUP(part_deinit) struct part all = {0};
    CLEANUP(part_deinit) struct part app = {0};
    json_open(json, NULL, '{');
    return part_init(&all, tree, first, end, 0, err) &&
           json_put_heaviest_flame(json, "flame", &all.view.tree, max_rows,
                                   (struct extra_columns){0}, err) &&
           json_put_heaviest_methods(json, "methods", &all.view.tree, max_rows, err) &&
           part_init(&app, tree, first, end, 1U << CATEGORY_APP, err) &&
           json_put_heaviest_methods(json, "app_methods", &app.view.tree, max_rows, err);
}

static bool put_views(struct json *json, const struct page *page, size_t max_rows,
                      struct error *err)
{
    const struct tree *tree = page->tree;
    json_open(json, "views", '[');
    if (!open_view(json, tree, 0, tree->count, max_rows, err))
        return false;
    json_close(json, '}');
    for (size_t i = 0; i < page->roots.count; i++) {
        const struct tree_node *root = &tree->nodes[page->roots.items[i]];
        if (!open_view(json, tree, page->roots.items[i], root->end, max_rows, err))
            return false;
        json_put_text(json, "thread_name", tree->threads[root->origin].name);
        if (page->selection)
            json_put_number(json, "thread_id", selection_thread(page->selection, root->origin)->id);
        json_close(json, '}');
    }
    json_close(json, ']');
    return true;
}

static bool put_trace(struct json *json, const struct selection *selection, struct error *err)
{
    const struct query query = query_without_filters(selection->query);
    json_auto_t *info = report_info(selection->index, &query, err);
    json_key(json, "info");
    if (!info || !write_json_value(json->out, info, err))
        return false;
    json_key(json, "findings");
    return report_write(&findings_report, selection->index, &query, json->out, err);
}

static bool put_set(struct json *json, const struct merged_tree *merged, struct error *err)
{
    const struct query query = query_without_filters(&merged->query);
    CLEANUP(merged_tree_deinit) struct merged_tree findings = {0};
    json_open(json, "info", '{');
    if (!json_put_set_info(json, merged, err))
        return false;
    json_close(json, '}');
    json_key(json, "findings");
    return merged_tree_init(&findings, merged->findings, &query, err) &&
           report_write_merged(&findings_report, &findings, json->out, err);
}

static void put_filters(struct json *json, const struct query *query)
{
    json_open(json, "transforms", '[');
    for (size_t i = 0; i < query->transforms.count; i++) {
        json_open(json, NULL, '{');
        json_put_text(json, "kind", transform_names[query->transforms.items[i].kind]);
        json_put_text(json, "method", query->transforms.items[i].method);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_open(json, "categories", '[');
    for (size_t i = 0; i < CATEGORY_COUNT; i++)
        if (query->categories >> i & 1)
            json_put_text(json, NULL, category_names[i]);
    json_close(json, ']');
}

static bool put_page(struct json *json, size_t max_rows, const void *context, struct error *err)
{
    const struct page *page = context;
    const struct query *query = page->query;
    json_put_text(json, "caption", caption_describe(page->tree, query).text);
    json_put_text(json, "search", query->search);
    json_put_texts(json, "threads", query->threads.items, query->threads.count);
    put_filters(json, query);
    return (page->selection ? put_trace(json, page->selection, err)
                            : put_set(json, page->tree->merged, err)) &&
           put_views(json, page, max_rows, err);
}

static bool write_page(const struct tree *tree, const struct query *query,
                       const struct selection *selection, struct writer *out, struct error *err)
{
    CLEANUP(page_deinit) struct page page = {tree, query, .selection = selection};
    if (!choose_threads(&page, err))
        return false;
    size_t row_counts[1 + MAX_THREAD_VIEWS] = {tree->count};
    for (size_t i = 0; i < page.roots.count; i++)
        row_counts[1 + i] = tree->nodes[page.roots.items[i]].end - page.roots.items[i];
    return write_offline_page(
        query, (struct page_data){put_page, &page, row_counts, 1 + page.roots.count}, out, err);
}

bool write_html(const struct selection *selection, struct writer *out, struct error *err)
{
    CLEANUP(tree_deinit) struct tree tree = {0};
    return tree_init(&tree, selection, err) &&
           write_page(&tree, selection->query, selection, out, err);
}

bool write_merged_html(const struct tree *tree, const struct query *query, struct writer *out,
                       struct error *err)
{
    return write_page(tree, query, NULL, out, err);
}
