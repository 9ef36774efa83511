#include "server/http/uploads/upload_file.h"

#include "parser/profile/container.h"

void upload_file_deinit(struct upload_file *file)
{
    receiver_destroy(file->receiver);
    json_decref(file->name);
    file->receiver = NULL;
    file->name = NULL;
}

// A mapping may come with another file, so its errors say which file they are about.
static bool name_file_in_error(const struct upload_file *file, struct error *err)
{
    struct error cause = *err;
    if (file->kind == &mapping_kind && file->name)
        error_set(err, cause.kind, cause.code, "%.100s: %s", json_string_value(file->name),
                  cause.message);
    return false;
}

bool upload_file_begin(struct upload_file *file, uint64_t expected_bytes, struct error *err)
{
    file->receiver =
        store_start_receiving(file->request->server->store, file->kind, expected_bytes, err);
    return file->receiver != NULL;
}

static bool ensure_begun(struct upload_file *file, struct error *err)
{
    return file->receiver || upload_file_begin(file, 0, err);
}

bool upload_file_take(struct upload_file *file, struct span bytes, struct error *err)
{
    file->size_bytes += bytes.length;
    return !bytes.length ||
           (ensure_begun(file, err) &&
            receiver_write(file->receiver, bytes.start, bytes.length, err)) ||
           name_file_in_error(file, err);
}

static bool is_bundle(const struct upload_file *file, const struct received_file *received)
{
    return received && file->kind == &mapping_kind && is_zip_file(received->original.fd);
}

// Replaces an uploaded AAB with the mapping inside it, which gets the id of the same mapping.txt.
static struct received_file *unpack_mapping(struct upload_file *file, int bundle_fd,
                                            struct error *err)
{
    size_t entry;
    struct archive *bundle = container_open_mapping(
        bundle_fd, file->request->settings->store.trace_limits.max_unpacked_bytes, &entry, err);
    if (!bundle)
        return NULL;
    receiver_destroy(file->receiver);
    bool was_copied = upload_file_begin(file, archive_entry(bundle, entry).size_bytes, err) &&
                      receiver_copy(file->receiver, archive_input(bundle, entry), err);
    archive_close(bundle);
    // Downloading it must not give a text file that is called app.aab.
    if (was_copied && file->name) {
        json_auto_t *bundle_name = file->name;
        file->name = json_pack("s+", json_string_value(bundle_name), ".mapping.txt");
    }
    struct received_file *mapping = was_copied ? receiver_finish(file->receiver, err) : NULL;
    if (!is_bundle(file, mapping))
        return mapping;
    error_set(err, ERROR_UNSUPPORTED, "not_a_mapping", "The AAB's mapping is itself a zip.");
    return NULL;
}

struct received_file *upload_file_finish(struct upload_file *file, struct error *err)
{
    struct received_file *received =
        ensure_begun(file, err) ? receiver_finish(file->receiver, err) : NULL;
    if (is_bundle(file, received))
        received = unpack_mapping(file, received->original.fd, err);
    if (!received)
        name_file_in_error(file, err);
    return received;
}
