// Takes the samples of each selected thread in turn on a second thread, so that decoding the
// timeline overlaps with writing it out.
#pragma once
#include "parser/base/ring.h"
#include "parser/query/samples.h"

enum { BATCH_SAMPLES = 512 };

struct sample_batch {
    struct sample samples[BATCH_SAMPLES];
    size_t count; // It is below BATCH_SAMPLES exactly in a thread's last batch.
};

struct sample_feed {
    const struct selection *selection;
    struct sampling sampling;
    struct ring ring;
    bool has_lent_batch;
    struct error error; // Set by the second thread before it ends.
};

// It must not move afterwards. A zeroed one may be passed to sample_feed_deinit() too.
MUST_CHECK bool sample_feed_init(struct sample_feed *feed, const struct selection *selection,
                                 struct sampling sampling, struct error *err);
void sample_feed_deinit(struct sample_feed *feed);

// Lends the next batch until the next call; NULL on failure. There must be a next one.
MUST_CHECK const struct sample_batch *sample_feed_next(struct sample_feed *feed, struct error *err);
