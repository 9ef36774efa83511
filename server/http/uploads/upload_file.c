#include "server/http/uploads/upload_file.h"

#include "parser/base/units.h"

void upload_file_deinit(struct upload_file *file)
{
    intake_destroy(file->intake);
    json_decref(file->name);
    file->intake = NULL;
    file->name = NULL;
}

bool error_upload_too_large(const struct settings *settings, struct error *err)
{
    return error_set(err, ERROR_TOO_LARGE, "upload_too_large",
                     "The file is larger than this server's limit of %s. Send it gzipped, or raise "
                     "--max-upload.",
                     format_size(settings->max_upload_bytes).text);
}

// A mapping comes beside another file, so a refusal says which file it is about.
static bool blame(const struct upload_file *file, struct error *err)
{
    struct error cause = *err;
    if (file->kind == INTAKE_MAPPING && file->name)
        error_set(err, cause.kind, cause.code, "%.100s: %s", json_string_value(file->name),
                  cause.message);
    return false;
}

bool upload_file_begin(struct upload_file *file, uint64_t expected_bytes, struct error *err)
{
    if (!file->intake)
        file->intake =
            store_begin_intake(file->request->server->store, file->kind, expected_bytes, err);
    return file->intake != NULL;
}

bool upload_file_take(struct upload_file *file, struct span bytes, struct error *err)
{
    file->size_bytes += bytes.length;
    if (file->size_bytes > file->request->settings->max_upload_bytes)
        return error_upload_too_large(file->request->settings, err);
    return !bytes.length ||
           (upload_file_begin(file, 0, err) &&
            intake_write(file->intake, bytes.start, bytes.length, err)) ||
           blame(file, err);
}

struct received *upload_file_finish(struct upload_file *file, struct error *err)
{
    struct received *received =
        upload_file_begin(file, 0, err) ? intake_finish(file->intake, err) : NULL;
    if (!received)
        blame(file, err);
    return received;
}
