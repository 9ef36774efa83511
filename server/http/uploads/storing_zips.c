// Stores the traces in a zip, as CI systems hand them out.
#include "server/http/uploads/storing.h"

#include "parser/base/units.h"
#include "parser/read/archive.h"
#include "parser/read/read_trace.h"
#include "server/http/resources/fields.h"

#include <stdio.h>

enum { MAX_ZIPPED_TRACES = 1000, MAX_LISTED_SKIPS = 1000 };

struct unzipping {
    struct request *request;
    struct archive *archive;
    struct uploaded *zip;
    ARRAY(size_t) traces; // The entries that start as one.
    json_t *items;
    json_t *skipped;
    size_t skipped_count;
    struct error refusal; // Of the last entry that may have been meant as a trace.
    struct stored last;
    bool has_new;
};

static void unzipping_deinit(struct unzipping *job)
{
    archive_close(job->archive);
    free(job->traces.items);
    json_decref(job->items);
    json_decref(job->skipped);
    stored_deinit(&job->last);
}

// Passes over an entry if the failure in `err` is the entry's own fault.
static bool skip_entry(struct unzipping *job, size_t number, struct error *err)
{
    const char *name = archive_entry(job->archive, number).name;
    bool is_too_complex = strcmp(err->code, "trace_too_complex") == 0;
    if (err->kind != ERROR_UNSUPPORTED && err->kind != ERROR_DAMAGED && !is_too_complex)
        return false;
    if (err->kind != ERROR_UNSUPPORTED || strcmp(err->code, "unsupported_zip") == 0)
        error_set(&job->refusal, err->kind, err->code, "%.100s: %s", name, err->message);
    return ++job->skipped_count > MAX_LISTED_SKIPS ||
           json_array_append_new(job->skipped, json_pack("{s:s, s:s, s:s}", "name", name, "code",
                                                         err->code, "message", err->message)) ==
               0 ||
           error_no_memory(err);
}

static bool find_traces(struct unzipping *job, struct error *err)
{
    for (size_t i = 0; i < archive_count(job->archive); i++) {
        if (text_ends_with(archive_entry(job->archive, i).name, "/"))
            continue;
        if (!(check_starts_as_trace(archive_input(job->archive, i), err)
                  ? array_push(&job->traces, err, i)
                  : skip_entry(job, i, err)))
            return false;
    }
    return job->traces.count <= MAX_ZIPPED_TRACES ||
           error_set(err, ERROR_TOO_LARGE, "too_many_entries",
                     "The zip holds %s traces, and the limit is %s. Split it.",
                     format_count(job->traces.count).text, format_count(MAX_ZIPPED_TRACES).text);
}

// Each trace has its entry's name. Where several share a title, that name follows it.
static json_t *fields_of_entry(const struct unzipping *job, const char *name, struct error *err)
{
    json_auto_t *fields = json_copy(job->zip->fields);
    json_object_del(fields, "file_name");
    if (!fields || !add_file_name(fields, name, err)) {
        error_no_memory(err);
        return NULL;
    }
    const char *title = json_string_value(json_object_get(fields, "title"));
    const char *file_name = json_string_value(json_object_get(fields, "file_name"));
    if (title && file_name && job->traces.count > 1 &&
        strlen(title) + strlen(": ") + strlen(file_name) <= job->request->settings->max_field_bytes)
        json_object_set_new(fields, "title", json_pack("s++", title, ": ", file_name));
    return json_incref(fields);
}

static bool store_entry(struct unzipping *job, size_t number, struct error *err)
{
    struct archive_entry entry = archive_entry(job->archive, number);
    json_auto_t *fields = fields_of_entry(job, entry.name, err);
    CLEANUP(intake_release)
    struct intake *intake = fields ? store_begin_intake(job->request->server->store, INTAKE_TRACE,
                                                        entry.size_bytes, false, err)
                                   : NULL;
    struct received *received =
        intake && intake_copy(intake, archive_input(job->archive, number), err)
            ? intake_finish(intake, err)
            : NULL;
    if (!received)
        return skip_entry(job, number, err);
    stored_deinit(&job->last);
    struct uploaded trace = {.fields = fields, .file = received};
    if (!store_mapping_beside(job->request, job->zip, err) ||
        !store_trace(job->request, &trace, &job->last, err))
        return false;
    job->has_new |= job->last.is_new;
    return json_array_append(job->items, job->last.description) == 0 || error_no_memory(err);
}

bool store_zipped_traces(struct request *request, struct uploaded *uploaded,
                         struct stored *stored_out, struct error *err)
{
    CLEANUP(unzipping_deinit)
    struct unzipping job = {
        .request = request,
        .archive = archive_open(uploaded->file->original.fd,
                                request->settings->store.trace_limits.max_unpacked_bytes, err),
        .zip = uploaded,
        .items = json_array(),
        .skipped = json_array(),
    };
    if (!job.archive || !find_traces(&job, err))
        return false;
    for (size_t i = 0; i < job.traces.count; i++)
        if (!store_entry(&job, job.traces.items[i], err))
            return false;
    if (!json_array_size(job.items)) {
        *err = job.refusal;
        return job.refusal.kind == ERROR_NONE &&
               error_no_trace_in_zip(err, archive_count(job.archive));
    }

    *stored_out = json_array_size(job.items) == 1 ? job.last : (struct stored){.page_path = "/"};
    stored_out->is_new = job.has_new;
    stored_out->description =
        json_pack("{s:s, s:O, s:O, s:I}", "kind", "archive", "items", job.items, "skipped",
                  job.skipped, "skipped_count", (json_int_t)job.skipped_count);
    return stored_out->description || error_no_memory(err);
}
