#include "server/store/copying.h"

#include "parser/base/numbers.h"

enum { PAGE_ENTRIES = 500 };

struct copy {
    const struct copy_end *from;
    const struct copy_end *to;
    struct copy_observer observer;
};

bool copy_source_init(struct copy_end *end, const char *data_path, int data_fd, struct error *err)
{
    end->catalog = catalog_create(sqlite_open(data_path, err), err);
    end->blobs = end->catalog ? directory_blobs_create(data_fd, err) : NULL;
    return end->blobs != NULL;
}

bool copy_target_init(struct copy_end *end, const struct shared_settings *settings,
                      struct error *err)
{
    end->catalog =
        catalog_create(postgres_open(settings->database_url, settings->timeout_ns, err), err);
    if (!end->catalog)
        return false;
    struct bucket_parts parts = {.database = end->catalog->database, .scratch_fd = -1};
    end->blobs = bucket_blobs_create(&settings->s3, settings->timeout_ns, parts, err);
    return end->blobs != NULL;
}

void copy_end_deinit(struct copy_end *end)
{
    blobs_destroy(end->blobs);
    catalog_destroy(end->catalog);
}

// Gives true, since the copy goes on.
static bool note(const struct copy *copy, const struct content_id *id, enum copy_outcome outcome,
                 const struct error *cause)
{
    copy->observer.note(copy->observer.context, id, outcome, cause);
    return true;
}

static bool send_blob(const struct copy *copy, int fd, struct arrival *arrival, struct error *err)
{
    struct blobs *blobs = copy->to->blobs;
    return blobs->put(blobs, &arrival->id, &(struct scratch_file){.fd = fd}, &arrival->blob, err);
}

static bool copy_artifact(const struct copy *copy, const struct artifact *artifact,
                          struct error *err)
{
    const struct content_id *id = &artifact->id;
    struct catalog *target = copy->to->catalog;
    CLEANUP(artifact_deinit) struct artifact stored = {0};
    if (catalog_get_artifact(target, artifact->kind, id, &stored, err))
        return note(copy, id, COPY_WAS_THERE, NULL);
    if (err->kind != ERROR_NOT_FOUND)
        return false;
    CLEANUP(close_descriptor) int fd = copy->from->blobs->open_verified(copy->from->blobs, id, err);
    if (fd < 0)
        return note(copy, id, COPY_UNREADABLE, err);
    struct arrival arrival = {.id = *id,
                              .size_bytes = artifact->size_bytes,
                              .summary = artifact->summary,
                              .uploaded_at_ms = artifact->uploaded_at_ms};
    bool is_new = false;
    return send_blob(copy, fd, &arrival, err) &&
           catalog_put_artifact(target, artifact->kind, &arrival, artifact->file_name, &stored,
                                &is_new, err) &&
           note(copy, id, COPY_DONE, NULL);
}

// Fails with ERROR_NOT_FOUND if the trace has a mapping and the target does not.
static bool check_mapping(struct catalog *target, const struct entry *entry, struct error *err)
{
    CLEANUP(artifact_deinit) struct artifact mapping = {0};
    if (!entry->mapping.text[0] ||
        catalog_get_artifact(target, ARTIFACT_MAPPING, &entry->mapping, &mapping, err))
        return true;
    return err->kind == ERROR_NOT_FOUND &&
           error_set(err, ERROR_NOT_FOUND, "not_found", "Its mapping %s could not be copied.",
                     entry->mapping.text);
}

static bool copy_trace(const struct copy *copy, const struct entry *entry, struct error *err)
{
    const struct content_id *id = &entry->id;
    struct catalog *target = copy->to->catalog;
    CLEANUP(entry_deinit) struct entry stored = {0};
    if (catalog_get(target, id, &stored, err))
        return note(copy, id, COPY_WAS_THERE, NULL);
    if (err->kind != ERROR_NOT_FOUND)
        return false;
    if (!check_mapping(target, entry, err))
        return err->kind == ERROR_NOT_FOUND && note(copy, id, COPY_UNREADABLE, err);
    CLEANUP(close_descriptor) int fd = copy->from->blobs->open_verified(copy->from->blobs, id, err);
    if (fd < 0)
        return note(copy, id, COPY_UNREADABLE, err);
    struct arrival arrival = {.id = *id,
                              .size_bytes = entry->size_bytes,
                              .summary = entry->summary,
                              .uploaded_at_ms = entry->uploaded_at_ms};
    struct entry_changes changes = {.title = entry->title,
                                    .file_name = entry->file_name,
                                    .app = entry->app,
                                    .mapping = entry->mapping.text,
                                    .labels = entry->labels,
                                    .max_labels = UINT64_MAX,
                                    .pin = entry->pinned ? PIN_SET : PIN_KEEP};
    bool is_new = false;
    return send_blob(copy, fd, &arrival, err) &&
           catalog_put(target, &arrival, &changes, &stored, &is_new, err) &&
           note(copy, id, COPY_DONE, NULL);
}

static bool copy_artifacts(const struct copy *copy, enum artifact_kind kind, struct error *err)
{
    struct catalog *source = copy->from->catalog;
    CLEANUP(artifact_page_deinit) struct artifact_page page = {0};
    if (!catalog_list_artifacts(source, kind, 0, UINT64_MAX, &page, err))
        return false;
    for (size_t i = page.artifacts.count; i--;)
        if (!copy_artifact(copy, &page.artifacts.items[i], err))
            return false;
    return true;
}

static bool copy_traces(const struct copy *copy, struct error *err)
{
    struct catalog *source = copy->from->catalog;
    struct catalog_totals totals;
    if (!catalog_totals(source, &totals, err))
        return false;
    for (uint64_t left = totals.traces; left;) {
        uint64_t count = min_u64(left, PAGE_ENTRIES);
        left -= count;
        CLEANUP(entry_page_deinit) struct entry_page page = {0};
        if (!catalog_list(source, &(struct entry_filter){0}, left, count, &page, err))
            return false;
        for (size_t i = page.entries.count; i--;)
            if (!copy_trace(copy, &page.entries.items[i], err))
                return false;
    }
    return true;
}

bool copy_files(const struct copy_end *from, const struct copy_end *to,
                struct copy_observer observer, struct error *err)
{
    struct copy copy = {from, to, observer};
    for (enum artifact_kind kind = 0; kind < ARTIFACT_KIND_COUNT; kind++)
        if (!copy_artifacts(&copy, kind, err))
            return false;
    return copy_traces(&copy, err);
}
