#include "server/cli/profile_input.h"

static bool add_code(struct profile_input *input, const char *path, int fd, struct error *err)
{
    if (!app_add(&input->app, fd, err))
        return false;
    if (input->app.bundle && !input->mapping.path)
        input->mapping.path = path;
    return true;
}

static bool read_apps(struct profile_input *input, struct invocation *call, struct error *err)
{
    const argument_list *options = &call->arguments.options;
    for (size_t i = 0; i < options->count; i++) {
        if (strcmp(options->items[i].name, "apk") != 0)
            continue;
        const char *path = call->path_at_fault = options->items[i].value;
        CLEANUP(close_descriptor) int fd = open_input_file(path, err);
        if (fd < 0 || !add_code(input, path, fd, err))
            return false;
    }
    return true;
}

bool profile_input_read(struct profile_input *input, struct invocation *call, struct error *err)
{
    const char *path = call->path_at_fault = call->arguments.operands.items[0];
    CLEANUP(close_descriptor) int fd = open_input_file(path, err);
    if (fd < 0 || !profile_file_init(&input->file, fd, err))
        return false;
    const char *mapping_path = invocation_option(call, "mapping");
    if ((input->file.has_code && !invocation_option(call, "apk") &&
         !add_code(input, path, fd, err)) ||
        !read_apps(input, call, err) ||
        (mapping_path && !mapping_file_init(&input->mapping, mapping_path, call, err)))
        return false;
    call->path_at_fault = path;
    return true;
}

void profile_input_deinit(struct profile_input *input)
{
    profile_file_deinit(&input->file);
    app_deinit(&input->app);
    mapping_file_deinit(&input->mapping);
}

const struct input *profile_input_mapping(struct profile_input *input)
{
    if (input->app.bundle && !input->mapping.owns_fd)
        input->mapping.input = app_mapping(&input->app);
    return input->mapping.path ? &input->mapping.input : NULL;
}
