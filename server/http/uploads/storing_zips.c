// Stores the traces and result files in a zip, such as the output folder of a benchmark.
#include "server/http/uploads/storing.h"

#include "parser/base/units.h"
#include "parser/results/benchmark_output.h"
#include "server/http/core/job.h"
#include "server/http/resources/fields.h"

enum { MAX_ZIPPED_TRACES = 1000, MAX_LISTED_SKIPS = 1000 };

struct unzipping {
    struct request *request;
    struct uploaded *zip;
    struct build_upload *build;
    struct benchmark_output output;
    struct content_id *results_ids; // Parallel to `output.files`.
    json_t *items;
    json_t *skipped;
    size_t skipped_count;
    struct upload_result last;
    bool has_new;
};

static void unzipping_deinit(struct unzipping *job)
{
    benchmark_output_deinit(&job->output);
    free(job->results_ids);
    json_decref(job->items);
    json_decref(job->skipped);
    upload_result_deinit(&job->last);
}

static bool list_skipped(void *context, const char *name, const struct error *reason,
                         struct error *err)
{
    struct unzipping *job = context;
    if (++job->skipped_count > MAX_LISTED_SKIPS)
        return true;
    json_t *item = json_pack("{s:s, s:s, s:s}", "name", name, "code", reason->code, "message",
                             reason->message);
    return json_array_append_new(job->skipped, item) == 0 || error_no_memory(err);
}

static bool identify_results(struct unzipping *job, struct error *err)
{
    struct benchmark_output *output = &job->output;
    job->results_ids = allocate(output->files.count + 1, sizeof *job->results_ids, err);
    for (size_t i = 0; job->results_ids && i < output->files.count; i++) {
        struct input input;
        if (!input_list_open(&output->search.inputs, output->files.items[i].input, &input, err) ||
            !content_id_of_input(input, &job->results_ids[i], err))
            return false;
    }
    return job->results_ids != NULL;
}

static bool read_contents(struct job *slot, struct error *err)
{
    struct unzipping *job = slot->context;
    struct benchmark_output *output = &job->output;
    output->search = (struct trace_search){.on_skip = list_skipped, .context = job};
    uint64_t max_bytes = job->request->settings->store.trace_limits.max_unpacked_bytes;
    if (!input_list_init_file(&output->search.inputs, job->zip->file->original.fd, max_bytes,
                              err) ||
        !benchmark_output_read(output, err))
        return false;
    if (output->traces.count > MAX_ZIPPED_TRACES)
        return error_set(err, ERROR_TOO_LARGE, "too_many_entries",
                         "The zip holds %s traces, and the limit is %s. Split it.",
                         format_count(output->traces.count).text,
                         format_count(MAX_ZIPPED_TRACES).text);
    return identify_results(job, err);
}

// Each file is named after its entry. If there are several, that name is appended to the title.
static json_t *fields_of_entry(const struct unzipping *job, size_t input, struct error *err)
{
    const char *name = job->output.search.inputs.items.items[input].name;
    json_auto_t *fields = json_deep_copy(job->zip->fields);
    json_object_del(fields, "file_name");
    if (!fields || !fields_add_file_name(fields, name, err)) {
        error_no_memory(err);
        return NULL;
    }
    const char *title = json_string_value(json_object_get(fields, "title"));
    const char *file_name = json_string_value(json_object_get(fields, "file_name"));
    if (title && file_name && job->output.traces.count + job->output.files.count > 1 &&
        strlen(title) + strlen(": ") + strlen(file_name) <= job->request->settings->max_field_bytes)
        json_object_set_new(fields, "title", json_pack("s++", title, ": ", file_name));
    return json_incref(fields);
}

static json_t *label_value(const char *text)
{
    CLEANUP(free_pointer) char *line = strdup(text);
    if (line)
        text_make_printable(line);
    return json_string(line);
}

// The upload's own label `device` comes before the model, since it tells two such phones apart.
static bool add_benchmark_labels(json_t *fields, const struct output_trace *trace,
                                 struct error *err)
{
    if (!json_object_get(fields, "labels"))
        json_object_set_new(fields, "labels", json_object());
    json_t *labels = json_object_get(fields, "labels");
    const char *model = trace->file->results.context[CONTEXT_MODEL];
    bool needs_device = model && !json_string_length(json_object_get(labels, "device"));
    bool has_failed =
        json_object_set_new(labels, "benchmark", label_value(trace->benchmark->name)) ||
        (needs_device && json_object_set_new(labels, "device", label_value(model))) ||
        (trace->iteration != NO_INDEX &&
         json_object_set_new(labels, "iteration", json_sprintf("%u", trace->iteration)));
    return !has_failed || error_no_memory(err);
}

static json_t *fields_of_trace(const struct unzipping *job, const struct output_trace *trace,
                               struct error *err)
{
    json_auto_t *fields = fields_of_entry(job, trace->input, err);
    const struct settings *settings = job->request->settings;
    bool is_valid =
        fields && (!trace->benchmark || add_benchmark_labels(fields, trace, err)) &&
        fields_check(settings, &trace_kind, fields, err) &&
        stored_file_check_label_count(json_object_size(json_object_get(fields, "labels")),
                                      settings->max_labels, err);
    return is_valid ? json_incref(fields) : NULL;
}

// So that a label past a limit refuses the zip before any of it is stored.
static bool check_trace_fields(const struct unzipping *job, struct error *err)
{
    for (size_t i = 0; i < job->output.traces.count; i++) {
        const struct output_trace *trace = &job->output.traces.items[i];
        json_auto_t *fields = trace->benchmark ? fields_of_trace(job, trace, err) : json_null();
        if (!fields)
            return false;
    }
    return true;
}

// The caller releases `*receiver_out`, which owns the result.
static struct received_file *receive_entry(struct unzipping *job, const struct file_kind *kind,
                                           size_t number, struct receiver **receiver_out,
                                           struct error *err)
{
    struct input_list *inputs = &job->output.search.inputs;
    struct input input;
    *receiver_out = store_start_receiving(job->request->server->store, kind,
                                          inputs->items.items[number].size_bytes, err);
    return *receiver_out && input_list_open(inputs, number, &input, err) &&
                   receiver_copy(*receiver_out, input, err)
               ? receiver_finish(*receiver_out, err)
               : NULL;
}

static bool store_entry(struct unzipping *job, const struct uploaded *entry,
                        struct file_source source, struct error *err)
{
    upload_result_deinit(&job->last);
    if (!upload_store_mapping(job->request, job->zip, err) ||
        !upload_store_file(job->request, entry, source, &job->last, err))
        return false;
    job->has_new |= job->last.is_new;
    return json_array_append(job->items, job->last.description) == 0 || error_no_memory(err);
}

static bool tie_source(const struct unzipping *job, const struct output_trace *trace,
                       const struct received_file *received, struct file_source *source,
                       struct error *err)
{
    struct index *index = index_open(received->index_file.fd, err);
    if (!index)
        return false;
    source->profiler = profiler_of_trace(index) ?: trace->is_profiled ? "profiled" : NULL;
    index_close(index);
    source->results = &trace->file->results;
    source->benchmark = trace->benchmark->name;
    source->results_id = job->results_ids[trace->file - job->output.files.items];
    return true;
}

static bool store_trace(struct unzipping *job, const struct output_trace *trace, struct error *err)
{
    CLEANUP(receiver_release) struct receiver *receiver = NULL;
    struct received_file *received = receive_entry(job, &trace_kind, trace->input, &receiver, err);
    if (!received)
        return trace_search_skip(&job->output.search, trace->input, err);
    json_auto_t *fields = fields_of_trace(job, trace, err);
    struct file_source source = {.upload = job->build};
    return fields && (!trace->benchmark || tie_source(job, trace, received, &source, err)) &&
           store_entry(job, &(struct uploaded){fields, .file = received}, source, err);
}

static bool store_results(struct unzipping *job, const struct results_file *file, struct error *err)
{
    CLEANUP(receiver_release) struct receiver *receiver = NULL;
    struct received_file *received = receive_entry(job, &results_kind, file->input, &receiver, err);
    json_auto_t *fields = received ? fields_of_entry(job, file->input, err) : NULL;
    struct file_source source = {job->build, .results = &file->results};
    return fields && store_entry(job, &(struct uploaded){fields, .file = received}, source, err);
}

// Every result file is read before anything is stored, so a malformed one leaves nothing behind.
// Those are stored last, so that a step which they reveal has its traces at once.
static bool store_contents(struct unzipping *job, struct error *err)
{
    struct job slot = {job->request, JOB_QUERY, .context = job, .start = read_contents};
    if (!job_run(&slot, err) || !check_trace_fields(job, err))
        return false;
    for (size_t i = 0; i < job->output.traces.count; i++)
        if (!store_trace(job, &job->output.traces.items[i], err))
            return false;
    for (size_t i = 0; i < job->output.files.count; i++)
        if (!store_results(job, &job->output.files.items[i], err))
            return false;
    return json_array_size(job->items) || trace_search_fail(&job->output.search, err);
}

bool upload_store_zip(struct request *request, struct uploaded *uploaded,
                      struct build_upload *build, struct upload_result *result_out,
                      struct error *err)
{
    CLEANUP(unzipping_deinit)
    struct unzipping job = {
        .request = request,
        .zip = uploaded,
        .build = build,
        .items = json_array(),
        .skipped = json_array(),
    };
    if (!store_contents(&job, err))
        return false;
    *result_out = json_array_size(job.items) == 1 ? job.last : (struct upload_result){0};
    result_out->is_new = job.has_new;
    result_out->description =
        json_pack("{s:s, s:O, s:O, s:I}", "kind", "archive", "items", job.items, "skipped",
                  job.skipped, "skipped_count", (json_int_t)job.skipped_count);
    return result_out->description || error_no_memory(err);
}
