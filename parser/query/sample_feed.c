#include "parser/query/sample_feed.h"

enum { SLOTS = 128 };

static bool feed_thread(struct sample_feed *feed, const struct index_thread *thread)
{
    struct sample_walk walk;
    sample_walk_init(&walk, feed->selection, thread, feed->sampling);
    for (size_t count = BATCH_SAMPLES; count == BATCH_SAMPLES;) {
        struct sample_batch *batch = ring_begin_put(&feed->ring);
        if (!batch)
            return false;
        count = sample_walk_take(&walk, batch->samples, BATCH_SAMPLES);
        if (!span_walk_succeeded(&walk.spans, &feed->error))
            return false;
        batch->count = count;
        ring_end_put(&feed->ring);
    }
    return true;
}

static void feed_threads(void *context)
{
    struct sample_feed *feed = context;
    for (size_t i = 0; i < feed->selection->threads.count; i++)
        if (!feed_thread(feed, selection_thread(feed->selection, i)))
            return;
}

bool sample_feed_init(struct sample_feed *feed, const struct selection *selection,
                      struct sampling sampling, struct error *err)
{
    *feed = (struct sample_feed){.selection = selection, .sampling = sampling};
    return ring_start(&feed->ring, SLOTS, sizeof(struct sample_batch), feed_threads, feed, err);
}

void sample_feed_deinit(struct sample_feed *feed)
{
    ring_stop(&feed->ring);
}

const struct sample_batch *sample_feed_next(struct sample_feed *feed, struct error *err)
{
    if (feed->has_lent_batch)
        ring_end_take(&feed->ring);
    const struct sample_batch *batch = ring_begin_take(&feed->ring);
    feed->has_lent_batch = batch != NULL;
    if (!batch)
        *err = feed->error;
    return batch;
}
