// A system trace's asynchronous sections as a timeline, in rows in which none overlap.
#pragma once
#include "parser/query/timeline.h"

struct async_rows {
    const struct index *index; // Borrowed.
    struct frames frames;      // One for each name.
    uint32_t *frame_of;        // By section.
};

// Call async_rows_deinit() even if this fails.
MUST_CHECK bool async_rows_init(struct async_rows *rows, const struct selection *selection,
                                struct error *err);
void async_rows_deinit(struct async_rows *rows);

// A section has the same row in every view, and its key is its number, from 1. The view's `top_row`
// is ignored. Call timeline_deinit() even if this fails.
MUST_CHECK bool timeline_init_async(struct timeline *timeline, const struct async_rows *rows,
                                    struct timeline_view view, struct error *err);
