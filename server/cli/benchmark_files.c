#include "server/cli/benchmark_files.h"

static bool warn_of_skip(void *context, const char *name, const struct error *reason,
                         struct error *err)
{
    (void)context;
    (void)err;
    if (strcmp(reason->code, "not_a_method_trace") != 0)
        print_warning(name, "Skipped. %s", reason->message);
    return true;
}

bool benchmark_files_init(struct benchmark_files *files, const char *path, struct invocation *call,
                          struct error *err)
{
    *files = (struct benchmark_files){
        path, .fd = -1, .output = {.search.on_skip = warn_of_skip, .file_name = path}};
    call->path_at_fault = path;
    return list_inputs(&files->output.search.inputs, path, &files->fd, err) &&
           benchmark_output_read(&files->output, err);
}

void benchmark_files_deinit(struct benchmark_files *files)
{
    benchmark_output_deinit(&files->output);
    if (files->path)
        close_descriptor(&files->fd);
}

const char *benchmark_files_name(const struct benchmark_files *files, size_t input)
{
    const char *name = files->output.search.inputs.items.items[input].name;
    return *name ? name : files->path;
}

struct input_title benchmark_files_title(const struct benchmark_files *files, size_t input,
                                         size_t count)
{
    struct input_title title = {""};
    text_join(title.text, "", "%s", files->path);
    if (count > 1)
        text_join(title.text, text_ends_with(files->path, "/") ? "" : "/", "%s",
                  benchmark_files_name(files, input));
    return title;
}

bool benchmark_files_read_trace(struct benchmark_files *files, size_t input,
                                const struct mapping_file *mapping, struct invocation *call,
                                struct trace_file *trace_out, struct error *err)
{
    call->path_at_fault = files->path;
    return trace_file_init_listed(trace_out, &files->output.search.inputs, input,
                                  benchmark_files_name(files, input), mapping, call, err);
}
