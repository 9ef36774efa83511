// What all jobs of a server share. Only jobs and the metrics look inside.
#pragma once
#include "server/http/core/merger.h"

struct scheduler {
    struct slots queries;
    // A long query takes one of these before its query slot. There are half as many, so the other
    // query slots stay free for short ones.
    struct slots long_queries;
    struct slots exports;
    struct result_cache replies; // Of jobs that are running, being sent, or recent.
    struct merger merger;
};

// In job.c. The scheduler must not be moved afterwards.
void scheduler_init(struct scheduler *scheduler, const struct settings *settings);
void scheduler_deinit(struct scheduler *scheduler);
