// A flame graph as one SVG picture. It has no script and loads nothing, so it works in an <img>.
#include "parser/base/escape.h"
#include "parser/model/categories.h"
#include "parser/query/flame.h"
#include "parser/write/caption.h"
#include "parser/write/svg_labels.h"
#include "parser/write/svg_style.h"
#include "parser/write/text_table.h"
#include "parser/write/writers.h"

#include <stdio.h>

enum { MARGIN_PX = 10, HEADER_PX = 70, ROW_PX = 19, BOX_PX = 18, PADDING_PX = 4 };
enum { MIN_WIDTH_PX = 320, MAX_NODES = 50000 };

// Where a node is drawn once chains of framework frames are folded.
struct placement {
    uint32_t row;
    uint32_t head;   // The node whose box it shares; itself if it has its own.
    uint32_t folded; // For a head, how many share its box.
};

struct picture {
    const struct tree *tree;
    const struct query *query;
    struct writer *out;
    struct flame flame;
    struct placement *places;
    uint32_t row_count;
    unsigned width_px;
    uint64_t left_ns; // The part of the x axis that is drawn.
    uint64_t right_ns;
    bool is_zoomed;
};

static void picture_deinit(struct picture *picture)
{
    flame_deinit(&picture->flame);
    free(picture->places);
}

static bool lay_out(struct picture *picture, struct error *err)
{
    const struct tree *tree = picture->tree;
    const struct query *query = picture->query;
    uint64_t total_ns;
    if (!flame_total(tree, query, &total_ns, err))
        return false;
    picture->right_ns = min_u64(query->right_ns, total_ns);
    picture->left_ns = min_u64(query->left_ns, picture->right_ns);
    uint64_t shown_ns = picture->right_ns - picture->left_ns;
    picture->is_zoomed = shown_ns < total_ns;
    // A zoom is along the axis of the viewer's flame graph, which merges the threads.
    struct flame_view view = {
        .left_ns = picture->left_ns,
        .right_ns = picture->right_ns,
        .min_ns = max_u64(shown_ns / (picture->width_px - 2 * MARGIN_PX), 1),
        .top_row = query->top_row,
        .row_count = query->row_count,
        .max_nodes = MAX_NODES,
        .has_thread_rows = tree->thread_count > 1 && !is_bottom_up(query) && !picture->is_zoomed &&
                           !query->top_row,
    };
    do {
        flame_deinit(&picture->flame);
        if (!flame_init(&picture->flame, tree, query, view, err))
            return false;
        view.min_ns *= 2;
    } while (picture->flame.is_full && view.min_ns && view.min_ns < total_ns);
    return true;
}

static bool fold_chains(struct picture *picture, struct error *err)
{
    struct placement *places = picture->places =
        allocate(picture->flame.nodes.count, sizeof *places, err);
    for (uint32_t i = 0; places && i < picture->flame.nodes.count; i++) {
        const struct flame_node *node = &picture->flame.nodes.items[i];
        places[i] = (struct placement){.head = i};
        if (node->parent == NO_INDEX)
            continue;
        bool folds =
            node->kind == FLAME_METHOD && node->flags & FLAG_FOLDABLE && !picture->query->unfolded;
        places[i].row = places[node->parent].row + !folds;
        places[i].head = folds ? places[node->parent].head : i;
        places[places[i].head].folded += folds;
        picture->row_count = (uint32_t)max_u64(picture->row_count, places[i].row + 1);
    }
    return places != NULL;
}

static void write_legend(const struct picture *picture, unsigned y_px)
{
    enum { SWATCH_PX = 10, GAP_PX = 12 };
    enum clock_kind clock = picture->tree->timing.clock;
    uint32_t kept = picture->query->categories;
    uint64_t whole_ns = 0;
    for (size_t i = 0; i < CATEGORY_COUNT; i++)
        whole_ns += times_on_clock(clock, picture->tree->by_category[i]);
    double x_px = MARGIN_PX;
    for (const struct category_style *style = category_styles;
         style < category_styles + CATEGORY_COUNT; style++) {
        uint64_t share_ns = times_on_clock(clock, picture->tree->by_category[style->category]);
        char text[64];
        (void)snprintf(text, sizeof text, "%s %s", style->label,
                       format_share(share_ns, whole_ns).text);
        double end_px = x_px + SWATCH_PX + PADDING_PX + label_estimate_width_px(text);
        if ((!share_ns && style->category != CATEGORY_APP) ||
            (kept && !(kept >> style->category & 1)) || end_px > picture->width_px)
            continue;
        write_format(picture->out,
                     "<rect class=\"%s\" x=\"%.1f\" y=\"%u\" width=\"%d\" height=\"%d\" rx=\"2\"/>",
                     category_names[style->category], x_px, y_px - SWATCH_PX + 1, SWATCH_PX,
                     SWATCH_PX);
        write_svg_text(picture->out, "note", x_px + SWATCH_PX + PADDING_PX, y_px, text);
        x_px = end_px + GAP_PX;
    }
}

static void write_header(const struct picture *picture, unsigned height_px)
{
    struct writer *out = picture->out;
    const struct query *query = picture->query;
    double available_px = picture->width_px - 2 * MARGIN_PX;
    const char *title = query->title ? query->title : "Flame graph";
    write_svg_start(out, picture->width_px, height_px, query->theme, NULL);
    write_svg_text(out, "heading", MARGIN_PX, 22, label_fit(title, available_px * 0.75).text);
    write_svg_text(out, "note", MARGIN_PX, 40,
                   label_fit(caption_describe(picture->tree, query).text, available_px).text);
    if (picture->flame.nodes.count)
        write_legend(picture, 59);
    write_char(out, '\n');
}

static void write_tooltip(const struct picture *picture, const struct flame_node *node,
                          uint32_t folded)
{
    struct writer *out = picture->out;
    const struct tree *tree = picture->tree;
    uint64_t total_ns = flame_node_total_ns(tree, node);
    write_unescaped(out, "<title>");
    if (node->kind == FLAME_BLOCK)
        write_format(out, "%s too narrow to show", format_count(node->children).text);
    else
        write_markup_text(out, flame_node_name(tree, node));
    if (folded)
        write_format(out, " and %u folded below it", folded);
    write_format(out, "\n%s (%s), self %s", format_duration(total_ns).text,
                 format_share(total_ns, picture->flame.total_ns).text,
                 format_duration(flame_node_self_ns(tree, node)).text);
    if (tree_has_calls(tree) && node->kind != FLAME_THREAD)
        write_format(out, ", %s call%s", format_count(node->calls).text,
                     node->calls == 1 ? "" : "s");
    if (node->flags & FLAG_ASSUMED)
        write_unescaped(out, "\nIncludes time assumed after its thread's last record.");
    write_unescaped(out, "</title>");
}

static void write_label(const struct picture *picture, const struct flame_node *node,
                        const struct placement *place, double x_px, double available_px)
{
    const char *name = flame_node_name(picture->tree, node);
    char suffix[16] = "";
    if (place->folded)
        (void)snprintf(suffix, sizeof suffix, " +%u", place->folded);
    available_px -= label_estimate_width_px(suffix);
    bool is_java = node->kind == FLAME_METHOD &&
                   !is_native_signature(picture->tree->frames->items[node->frame].signature);
    struct label label =
        is_java ? label_fit_method(name, available_px) : label_fit(name, available_px);
    if (!*label.text)
        return;
    struct short_text duration = format_duration(flame_node_total_ns(picture->tree, node));
    bool has_duration = label_estimate_width_px(label.text) +
                            label_estimate_width_px(duration.text) + 3 * PADDING_PX <=
                        available_px;
    char text[sizeof label.text + sizeof suffix + sizeof duration.text + 8];
    (void)snprintf(text, sizeof text, "%s%s%s%s", label.text, suffix, has_duration ? " · " : "",
                   has_duration ? duration.text : "");
    write_svg_text(picture->out, "", x_px, HEADER_PX + place->row * ROW_PX + 13, text);
}

static void write_box(const struct picture *picture, const struct flame_node *node,
                      const struct placement *place)
{
    const struct frame *frames = picture->tree->frames->items;
    bool is_method = node->kind == FLAME_METHOD;
    double px_per_ns = (picture->width_px - 2.0 * MARGIN_PX) /
                       (double)max_u64(picture->right_ns - picture->left_ns, 1);
    uint64_t left_ns = max_u64(node->start_ns, picture->left_ns);
    uint64_t right_ns = min_u64(node->start_ns + node->width_ns, picture->right_ns);
    double x_px = MARGIN_PX + (double)(left_ns - picture->left_ns) * px_per_ns;
    double width_px = (double)saturating_sub(right_ns, left_ns) * px_per_ns;
    bool is_dim = picture->query->search && !(is_method && frames[node->frame].matches);
    write_unescaped(picture->out, is_dim ? "<g class=\"dim\">" : "<g>");
    write_tooltip(picture, node, place->folded);
    write_format(picture->out,
                 "<rect class=\"%s\" x=\"%.1f\" y=\"%u\" width=\"%.1f\" height=\"%d\"/>",
                 is_method ? category_names[frames[node->frame].category] : "plain", x_px,
                 HEADER_PX + place->row * ROW_PX,
                 width_px > 2   ? width_px - 1
                 : width_px < 1 ? 0.5
                                : 1,
                 BOX_PX);
    if (node->kind != FLAME_BLOCK)
        write_label(picture, node, place, x_px + PADDING_PX, width_px - 2 * PADDING_PX);
    write_unescaped(picture->out, "</g>\n");
}

bool write_svg(const struct tree *tree, const struct query *query, struct writer *out,
               struct error *err)
{
    CLEANUP(picture_deinit)
    struct picture picture = {
        .tree = tree,
        .query = query,
        .out = out,
        .row_count = 1,
        .width_px = (unsigned)max_u64(query->width_px, MIN_WIDTH_PX),
    };
    if (!lay_out(&picture, err) || !fold_chains(&picture, err))
        return false;
    unsigned bottom_px = HEADER_PX + picture.row_count * ROW_PX;
    char note[160] = "";
    if (picture.is_zoomed)
        text_join_within(note, sizeof note, " ", "Zoomed to %s of %s.",
                         format_duration(picture.right_ns - picture.left_ns).text,
                         format_duration(picture.flame.total_ns).text);
    if (query->top_row)
        text_join_within(note, sizeof note, " ", "Shallower frames are not shown.");
    if (picture.flame.is_deeper)
        text_join_within(note, sizeof note, " ", "Deeper frames are not shown.");
    write_header(&picture, bottom_px + MARGIN_PX + (*note ? ROW_PX : 0U));
    for (uint32_t i = 0; i < picture.flame.nodes.count; i++)
        if (picture.places[i].head == i)
            write_box(&picture, &picture.flame.nodes.items[i], &picture.places[i]);
    if (!picture.flame.nodes.count)
        write_svg_text(out, "", MARGIN_PX, HEADER_PX + 8,
                       "Nothing was recorded in this selection.");
    if (*note)
        write_svg_text(out, "note", MARGIN_PX, bottom_px + 14, note);
    write_unescaped(out, "</svg>\n");
    return true;
}
