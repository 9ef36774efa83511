#include "server/http/core/bulk_reader.h"

void bulk_reader_deinit(struct bulk_reader *reader)
{
    excerpt_deinit(&reader->mapping);
}

static void read_whole_mapping(struct bulk_reader *reader, struct store *store,
                               const struct content_id *id)
{
    bulk_reader_deinit(reader);
    *reader = (struct bulk_reader){.mapping_id = *id};
    struct error failure;
    if (!store_read_whole_mapping(store, id, &reader->mapping, &failure))
        reader->mapping_failure = failure;
}

bool bulk_read_trace(struct bulk_reader *reader, struct job job, struct stored_file trace,
                     const struct content_id *next_mapping, struct error *err)
{
    if (!trace.kind)
        return error_set(err, ERROR_NOT_FOUND, trace_kind.not_found_code,
                         "There is no such trace. It may have been deleted.");
    // A trace alone reads only the part that it needs, which takes less memory and may be cached.
    const bool has_mapping = *trace.mapping.text;
    if (has_mapping && next_mapping && content_id_equals(&trace.mapping, next_mapping) &&
        !content_id_equals(&trace.mapping, &reader->mapping_id))
        read_whole_mapping(reader, job.request->server->store, &trace.mapping);
    if (has_mapping && content_id_equals(&trace.mapping, &reader->mapping_id)) {
        if (reader->mapping_failure.code) {
            *err = reader->mapping_failure;
            return false;
        }
        job.whole_mapping = &reader->mapping;
        trace.mapping = (struct content_id){""};
    }
    job.traces = &trace;
    job.trace_count = 1;
    job.request->server->scheduler.merger.read_traces++;
    return job_read_trace(&job, err);
}
