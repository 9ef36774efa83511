// Copies the catalog and the files of a single machine into the stores of replicas.
#pragma once
#include "server/store/store.h"

// The source or the target of a copy. It owns its members, and starts as zeros.
struct copy_end {
    struct database *catalog;
    struct blobs *blobs;
};

// Call copy_end_deinit() even after a failure. `data_fd` is the open and locked `data_path`.
MUST_CHECK bool copy_source_init(struct copy_end *end, const char *data_path, int data_fd,
                                 struct error *err);
MUST_CHECK bool copy_target_init(struct copy_end *end, const struct shared_settings *settings,
                                 struct error *err);
void copy_end_deinit(struct copy_end *end);

enum copy_outcome { COPY_DONE, COPY_WAS_THERE, COPY_UNREADABLE, COPY_OUTCOME_COUNT };

// Called for each file. `cause` is set for one that is unreadable.
struct copy_observer {
    void (*note)(void *context, const struct content_id *id, enum copy_outcome outcome,
                 const struct error *cause);
    void *context;
};

// Copies from the oldest file to the newest, each in one commit, and skips those that the target
// has. So it can be interrupted at any point and run again. It stops when the target fails.
MUST_CHECK bool copy_files(const struct copy_end *from, const struct copy_end *to,
                           struct copy_observer observer, struct error *err);
