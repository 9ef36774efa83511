#include "server/cli/trace_inputs.h"

#include "parser/model/limits.h"
#include "server/cli/files.h"

#include <string.h>

bool list_inputs(struct input_list *inputs, const char *path, int *fd_out, struct error *err)
{
    if (is_folder(path))
        return input_list_init_folder(inputs, path, err);
    *fd_out = open_input_file(path, err);
    return *fd_out >= 0 &&
           input_list_init_file(inputs, *fd_out, DEFAULT_TRACE_LIMITS.max_unpacked_bytes, err);
}

static bool note_refusal(void *context, const char *name, const struct error *reason,
                         struct error *err)
{
    struct trace_inputs *inputs = context;
    return strcmp(reason->code, "not_a_method_trace") == 0 || is_unfinished_output(name) ||
           array_push(&inputs->refused, err, (struct refused_input){name, *reason});
}

bool trace_inputs_init(struct trace_inputs *inputs, const char *path, struct error *err)
{
    *inputs =
        (struct trace_inputs){path, -1, .search = {.on_skip = note_refusal, .context = inputs}};
    return list_inputs(&inputs->search.inputs, path, &inputs->fd, err) &&
           trace_search_run(&inputs->search, err);
}

void trace_inputs_deinit(struct trace_inputs *inputs)
{
    trace_search_deinit(&inputs->search);
    free(inputs->refused.items);
    if (inputs->path)
        close_descriptor(&inputs->fd);
}
