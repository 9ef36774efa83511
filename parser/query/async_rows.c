#include "parser/query/async_rows.h"

#include "parser/base/id_map.h"
#include "parser/model/categories.h"
#include "parser/query/search.h"

enum { MAX_ASYNC_ROWS = 32 };

bool async_rows_init(struct async_rows *rows, const struct selection *selection, struct error *err)
{
    const struct index *index = selection->index;
    const struct query *query = selection->query;
    uint32_t count = index->counts[SECTION_ASYNC];
    *rows = (struct async_rows){index, .frame_of = allocate(count, sizeof *rows->frame_of, err)};
    struct frames *frames = &rows->frames;
    if (!rows->frame_of || !(frames->items = allocate(count, sizeof *frames->items, err)))
        return false;
    CLEANUP(id_map_deinit) struct id_map by_name = {0};
    for (uint32_t i = 0; i < count; i++) {
        const char *name = index->text + index->async_sections[i].name;
        const uint32_t *frame =
            id_map_at(&by_name, index->async_sections[i].name, frames->count, err);
        if (!frame)
            return false;
        if (*frame == frames->count)
            frames->items[frames->count++] =
                (struct frame){name, "", .category = category_of_section(name)};
        rows->frame_of[i] = *frame;
    }
    // The selection has accepted the search. If it is no pattern, it is a name in a thread.
    struct error failure = {0};
    if (!query->search ||
        frames_mark_matches(frames, query->search, query->search_step_limit, &failure) ||
        strcmp(failure.code, "bad_pattern") == 0)
        return true;
    *err = failure;
    return false;
}

void async_rows_deinit(struct async_rows *rows)
{
    frames_deinit(&rows->frames);
    free(rows->frame_of);
}

struct row {
    uint64_t free_from_ns;
    size_t growing_block; // Its place among the blocks, from 1; 0 for none.
};

static bool add_narrow(struct timeline *timeline, struct row *row, struct timeline_block block,
                       uint64_t min_ns, struct error *err)
{
    struct timeline_block *last =
        row->growing_block ? &timeline->blocks.items[row->growing_block - 1] : NULL;
    if (last && block.start_ns - last->end_ns < min_ns) {
        last->end_ns = block.end_ns;
        last->matches |= block.matches;
        return true;
    }
    row->growing_block = timeline->blocks.count + 1;
    return array_push(&timeline->blocks, err, block);
}

bool timeline_init_async(struct timeline *timeline, const struct async_rows *rows,
                         struct timeline_view view, struct error *err)
{
    *timeline = (struct timeline){0};
    struct row placed[MAX_ASYNC_ROWS] = {0};
    uint64_t row_count = min_u64(view.row_count, MAX_ASYNC_ROWS);
    const struct async_section *sections = rows->index->async_sections;
    uint32_t count = rows->index->counts[SECTION_ASYNC];
    for (uint32_t i = 0; i < count && sections[i].start_ns < view.to_ns; i++) {
        uint64_t start_ns = sections[i].start_ns;
        uint64_t end_ns = sections[i].end_ns;
        uint32_t row = 0;
        while (row < row_count && placed[row].free_from_ns > start_ns)
            row++;
        bool is_in_view = end_ns > view.from_ns || start_ns == view.from_ns;
        if (row == row_count) {
            timeline->is_deeper |= is_in_view;
            continue;
        }
        placed[row].free_from_ns = end_ns;
        if (!is_in_view)
            continue;
        if (end_ns - start_ns < view.min_ns) {
            const struct frame *frame = &rows->frames.items[rows->frame_of[i]];
            struct timeline_block block = {row, frame->category, frame->matches, start_ns,
                                           .end_ns = end_ns};
            if (!add_narrow(timeline, &placed[row], block, view.min_ns, err))
                return false;
        } else {
            uint32_t flags = sections[i].is_finished ? 0 : FLAG_STILL_RUNNING;
            struct timeline_call call = {row,   rows->frame_of[i], flags,
                                         i + 1, start_ns,          {.wall_ns = end_ns - start_ns}};
            if (!array_push(&timeline->calls, err, call))
                return false;
        }
    }
    return true;
}
