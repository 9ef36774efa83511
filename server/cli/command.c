#include "server/cli/command.h"

bool invocation_open_output(struct invocation *call, bool is_gzipped, uint64_t max_bytes,
                            struct error *err)
{
    const char *path = invocation_option(call, "output");
    call->path_at_fault = NULL;
    return output_file_init(&call->output, path ? path : "-",
                            is_gzipped || (path && text_ends_with(path, ".gz")), max_bytes, err);
}

bool invocation_commit_output(struct invocation *call, struct error *err)
{
    call->path_at_fault = NULL;
    return output_file_commit(&call->output, err);
}

bool invocation_check_survives(const struct invocation *call, const char *input_path,
                               const char *what, struct error *err)
{
    const char *path = invocation_option(call, "output");
    return !path || !input_path || !would_overwrite_input(path, input_path) ||
           error_bad_option(err, "Writing to %s would destroy %s. Name another file.", path, what);
}
