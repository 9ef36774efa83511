#include "server/http/uploads/upload_file.h"

void upload_file_deinit(struct upload_file *file)
{
    intake_destroy(file->intake);
    json_decref(file->name);
    file->intake = NULL;
    file->name = NULL;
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
    file->intake =
        store_begin_intake(file->request->server->store, file->kind, expected_bytes, false, err);
    return file->intake != NULL;
}

static bool begin_if_need_be(struct upload_file *file, struct error *err)
{
    if (!file->intake)
        file->intake = store_begin_intake(file->request->server->store, file->kind, 0, true, err);
    return file->intake != NULL;
}

bool upload_file_take(struct upload_file *file, struct span bytes, struct error *err)
{
    file->size_bytes += bytes.length;
    return !bytes.length ||
           (begin_if_need_be(file, err) &&
            intake_write(file->intake, bytes.start, bytes.length, err)) ||
           blame(file, err);
}

struct received *upload_file_finish(struct upload_file *file, struct error *err)
{
    struct received *received =
        begin_if_need_be(file, err) ? intake_finish(file->intake, err) : NULL;
    if (!received)
        blame(file, err);
    return received;
}
