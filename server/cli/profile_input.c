#include "server/cli/profile_input.h"

#include "server/cli/files.h"

static int open_path(const char *path, struct error *err)
{
    uint64_t size_bytes;
    return open_input_file(path, &size_bytes, err);
}

bool read_profile_file(struct profile_file *file, const char *path, struct error *err)
{
    CLEANUP(close_descriptor) int fd = open_path(path, err);
    return fd >= 0 && profile_file_init(file, fd, err);
}

// `fd` is that of `path_at_fault`.
static bool add_code(struct profile_input *input, int fd, struct error *err)
{
    if (!app_add(&input->app, fd, err))
        return false;
    if (input->app.bundle && !input->mapping_path)
        input->mapping_path = input->path_at_fault;
    return true;
}

static bool read_apps(struct profile_input *input, const struct arguments *arguments,
                      struct error *err)
{
    for (size_t i = 0; i < arguments->options.count; i++) {
        if (strcmp(arguments->options.items[i].name, "apk") != 0)
            continue;
        input->path_at_fault = arguments->options.items[i].value;
        CLEANUP(close_descriptor) int fd = open_path(input->path_at_fault, err);
        if (fd < 0 || !add_code(input, fd, err))
            return false;
    }
    return true;
}

static bool open_mapping(struct profile_input *input, const char *path, struct error *err)
{
    input->path_at_fault = input->mapping_path = path;
    CLEANUP(close_descriptor) int fd = open_path(path, err);
    if (fd < 0)
        return false;
    if (!is_zip_file(fd)) {
        input->mapping_fd = take_descriptor(&fd);
        return true;
    }
    return app_add(&input->mapping_app, fd, err) &&
           (input->mapping_app.bundle ||
            error_set(err, ERROR_UNSUPPORTED, "not_a_mapping",
                      "This holds no mapping. Name a mapping.txt, or the AAB of a shrunk app."));
}

bool profile_input_read(struct profile_input *input, const char *path,
                        const struct arguments *arguments, struct error *err)
{
    input->path_at_fault = path;
    CLEANUP(close_descriptor) int fd = open_path(path, err);
    if (fd < 0 || !profile_file_init(&input->file, fd, err))
        return false;
    const char *mapping_path = arguments_value(arguments, "mapping");
    if ((input->file.has_code && !arguments_value(arguments, "apk") && !add_code(input, fd, err)) ||
        !read_apps(input, arguments, err) ||
        (mapping_path && !open_mapping(input, mapping_path, err)))
        return false;
    input->path_at_fault = path;
    return true;
}

void profile_input_deinit(struct profile_input *input)
{
    profile_file_deinit(&input->file);
    app_deinit(&input->app);
    app_deinit(&input->mapping_app);
    close_descriptor(&input->mapping_fd);
}

const struct input *profile_input_mapping(struct profile_input *input)
{
    if (input->mapping_fd >= 0)
        input->mapping = input_from_descriptor(&input->mapping_fd);
    else if (input->mapping_app.bundle || input->app.bundle)
        input->mapping = app_mapping(input->mapping_app.bundle ? &input->mapping_app : &input->app);
    else
        return NULL;
    return &input->mapping;
}

// The profile and the code have been unpacked by then, so only the mapping can fail to.
const char *profile_input_culprit(const struct profile_input *input, const struct error *err)
{
    bool is_of_mapping = strstr(err->code, "mapping") || strstr(err->code, "zip") ||
                         strcmp(err->code, "unpacked_too_large") == 0;
    return is_of_mapping ? input->mapping_path : input->path_at_fault;
}

void print_profile_warnings(const char *path, struct profile_warnings warnings)
{
    for (size_t i = 0; i < warnings.count; i++)
        print_warning(path, "%s", warnings.items[i].message);
}
