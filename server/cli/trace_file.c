#include "server/cli/trace_file.h"

#include "parser/index/ingest.h"
#include "parser/profile/container.h"
#include "parser/query/frames.h"
#include "parser/query/selection.h"
#include "parser/query/trace_warnings.h"
#include "parser/read/archive.h"
#include "server/cli/heap.h"
#include "server/cli/progress.h"

#include <sys/stat.h>

static bool read_index(struct trace_file *trace, struct input source, const char *name,
                       uint64_t size_bytes, enum index_detail detail, struct error *err)
{
    CLEANUP(close_descriptor) int index_fd = create_scratch_file(err);
    CLEANUP(free_pointer) char *app = index_fd < 0 ? NULL : query_join_apps(&trace->query, err);
    if (!app)
        return false;
    struct progress progress;
    struct input input = progress_start(&progress, source, name, size_bytes);
    struct ingest_options options = {.limits = DEFAULT_TRACE_LIMITS, .detail = detail, .app = app};
    const struct index *index =
        ingest(&input, &options, index_fd, err) ? index_open(index_fd, err) : NULL;
    progress_end(&progress);
    trace->index = index ? index_for_query(index, &trace->query, err) : NULL;
    if (!trace->index)
        index_close(index);
    return trace->index != NULL;
}

static bool read_only_trace(struct trace_file *trace, struct trace_inputs *inputs,
                            enum index_detail detail, struct error *err)
{
    struct trace_search *search = &inputs->search;
    const struct listed_input *items = search->inputs.items.items;
    const struct listed_input *first = &items[search->traces.items[0]];
    if (search->traces.count > 1)
        return error_set(
            err, ERROR_UNSUPPORTED, "several_traces",
            "The %s holds more than one trace: '%.100s' and '%.100s'. %s",
            input_list_noun(&search->inputs), first->name, items[search->traces.items[1]].name,
            search->inputs.kind == INPUTS_FOLDER
                ? "Name one of them."
                : "Unpack it and name one, or upload the zip to the server, which stores each.");
    struct input input;
    return input_list_open(&search->inputs, search->traces.items[0], &input, err) &&
           read_index(trace, input, *first->name ? first->name : inputs->path, first->size_bytes,
                      detail, err);
}

bool trace_file_read_quietly(struct trace_file *trace, struct trace_inputs *inputs, size_t number,
                             enum index_detail detail, struct error *err)
{
    struct input input;
    return input_list_open(&inputs->search.inputs, number, &input, err) &&
           read_index(trace, input, "", 0, detail, err);
}

static bool apply_mapping(struct trace_file *trace, const struct mapping_file *mapping,
                          struct invocation *call, struct error *err)
{
    if (!mapping->path)
        return true;
    struct progress progress;
    struct input input =
        progress_start(&progress, mapping->input, mapping->path, mapping->size_bytes);
    trace->query.renaming = trace->renaming =
        index_rename_methods(trace->index, input, DEFAULT_TRACE_LIMITS.max_unpacked_bytes, err);
    progress_end(&progress);
    if (!trace->renaming)
        call->path_at_fault = mapping->path;
    return trace->renaming != NULL;
}

bool trace_file_init_from(struct trace_file *trace, struct trace_inputs *inputs,
                          enum index_detail detail, const struct mapping_file *mapping,
                          struct invocation *call, struct error *err)
{
    *trace = (struct trace_file){.query = call->query};
    call->path_at_fault = inputs->path;
    tune_heap_for_one_trace();
    return read_only_trace(trace, inputs, detail, err) && apply_mapping(trace, mapping, call, err);
}

bool trace_file_init(struct trace_file *trace, const char *path, enum index_detail detail,
                     const struct mapping_file *mapping, struct invocation *call, struct error *err)
{
    CLEANUP(trace_inputs_deinit) struct trace_inputs inputs = {0};
    *trace = (struct trace_file){0};
    call->path_at_fault = path;
    return trace_inputs_init(&inputs, path, err) &&
           trace_file_init_from(trace, &inputs, detail, mapping, call, err);
}

bool trace_file_init_listed(struct trace_file *trace, struct input_list *inputs, size_t number,
                            const char *name, const struct mapping_file *mapping,
                            struct invocation *call, struct error *err)
{
    *trace = (struct trace_file){.query = call->query};
    struct input input;
    return input_list_open(inputs, number, &input, err) &&
           read_index(trace, input, name, inputs->items.items[number].size_bytes, DETAIL_RANGES,
                      err) &&
           apply_mapping(trace, mapping, call, err);
}

void trace_file_deinit(struct trace_file *trace)
{
    renaming_destroy(trace->renaming);
    index_close(trace->index);
    *trace = (struct trace_file){0};
}

static bool copy_input(struct input input, int fd, struct error *err)
{
    char buffer[64 << 10];
    size_t count = 1;
    for (uint64_t offset = 0; count; offset += count) {
        if (!input.read_at(input.context, offset, buffer, sizeof buffer, &count, err))
            return false;
        if (!write_fully(fd, buffer, count))
            return error_from_errno(err, "Copying the mapping to a temporary file failed");
    }
    return true;
}

static int open_mapping(const char *path, struct error *err)
{
    CLEANUP(close_descriptor) int fd = open_input_file(path, err);
    if (fd < 0 || !is_zip_file(fd))
        return take_descriptor(&fd);
    size_t entry;
    struct archive *bundle =
        container_open_mapping(fd, DEFAULT_TRACE_LIMITS.max_unpacked_bytes, &entry, err);
    CLEANUP(close_descriptor) int copy = bundle ? create_scratch_file(err) : -1;
    bool was_copied = copy >= 0 && copy_input(archive_input(bundle, entry), copy, err);
    archive_close(bundle);
    return was_copied ? take_descriptor(&copy) : -1;
}

bool mapping_file_init(struct mapping_file *mapping, const char *path, struct invocation *call,
                       struct error *err)
{
    *mapping = (struct mapping_file){.path = path};
    if (!path)
        return true;
    call->path_at_fault = path;
    mapping->fd = open_mapping(path, err);
    mapping->input = input_from_descriptor(&mapping->fd);
    mapping->owns_fd = mapping->fd >= 0;
    struct stat status;
    mapping->size_bytes = fstat(mapping->fd, &status) == 0 ? (uint64_t)status.st_size : 0;
    return mapping->owns_fd;
}

void mapping_file_deinit(struct mapping_file *mapping)
{
    if (mapping->owns_fd)
        close_descriptor(&mapping->fd);
}

void trace_file_print_warnings(const struct trace_file *trace, const char *name)
{
    print_warnings(name, trace_warnings_list(trace->index, trace->renaming));
}
