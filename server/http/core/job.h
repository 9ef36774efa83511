// The one entry for costly work. A handler checks the request's access and describes a job.
// job_run() joins an equal job or else takes a slot, lends each trace's index with its mapping, and
// turns the output into the reply. The work stops when no client waits for it any more.
#pragma once
#include "parser/base/writer.h"
#include "parser/query/query.h"
#include "server/http/core/request.h"

enum job_class {
    // Somebody is looking at the screen. Its reply does not grow with the trace, and is in memory.
    JOB_QUERY,
    // The other two are bulk work, which gives way to that.
    JOB_LONG_QUERY, // The same kind of reply, but from many traces.
    JOB_EXPORT,     // Its reply can have any size, and is written to a file before it is sent.
};

struct job {
    struct request *request;
    enum job_class class;
    const struct stored_file *traces; // Borrowed.
    size_t trace_count;
    const struct query *query; // Borrowed. NULL stands for the defaults.
    void *context;

    // Equal jobs are joined and their reply is cached, so the steps may not run at all. Set this
    // only if they do nothing but write a reply, which depends on nothing but the route, its
    // parameters, the traces and `variant`.
    bool is_shared;
    const char *variant; // Borrowed, and may be NULL.

    const struct stored_file *other_file; // Borrowed. If not NULL, the steps will open it.

    // If not NULL, a trace that is itself at fault, such as a deleted or a damaged one, is left
    // out, and the reason is kept here. Not for a shared job.
    struct error *last_left_out;

    // For traces without a mapping of their own. The step `start` may set it.
    struct input fallback_mapping;
    const struct excerpt *whole_mapping; // The same, if it has been read already. Borrowed.

    // These run in this order, all inside the job's slot. Each may be NULL.
    bool (*start)(struct job *job, struct error *err);
    // Called for each trace, with a query that has the trace's mapping and app. If it fails with
    // ERROR_BAD_INDEX, it is called again on a rebuilt index and must start over.
    bool (*read_trace)(struct job *job, const struct index *index, const struct query *query,
                       struct error *err);
    bool (*finish)(struct job *job, struct error *err);
    // Frees the steps' memory before the next job gets the slot, also after a failure.
    void (*clean_up)(struct job *job);

    // Set by job_run().
    size_t position;           // Of the trace that is being read.
    uint64_t ready_ns;         // When it began to wait for its slot.
    struct job_output *output; // Private.
};

// If a step called job_begin_reply(), this also builds the request's reply.
MUST_CHECK bool job_run(struct job *job, struct error *err);

// Only the step `read_trace`, for the trace at `position`, in a slot that the caller has.
MUST_CHECK bool job_read_trace(struct job *job, struct error *err);

struct job_reply {
    const char *content_type;
    unsigned status; // 0 means 200.
    bool is_gzipped; // The format itself is a gzip file.
    bool is_limited; // By --max-export, as the reply of every JOB_EXPORT is.
};

// Starts the reply, in place of any that was begun before. The writer is the job's.
MUST_CHECK struct writer *job_begin_reply(struct job *job, struct job_reply reply,
                                          struct error *err);
