#include "server/store/copying.h"

#include "parser/base/numbers.h"
#include "server/store/history/history.h"

enum { PAGE_FILES = 500 };

struct copy {
    const struct copy_end *from;
    const struct copy_end *to;
    struct copy_observer observer;
};

bool copy_source_init(struct copy_end *end, const char *data_path, int data_fd, struct error *err)
{
    end->catalog = sqlite_open(data_path, err);
    end->blobs = end->catalog ? directory_blobs_create(data_fd, err) : NULL;
    return end->blobs != NULL;
}

bool copy_target_init(struct copy_end *end, const struct shared_settings *settings,
                      struct error *err)
{
    end->catalog = postgres_open(settings->database_url, settings->timeout_ns, err);
    if (!end->catalog)
        return false;
    struct bucket_parts parts = {.database = end->catalog, .scratch_fd = -1};
    end->blobs = bucket_blobs_create(&settings->s3, settings->timeout_ns, parts, err);
    return end->blobs != NULL;
}

void copy_end_deinit(struct copy_end *end)
{
    blobs_destroy(end->blobs);
    database_destroy(end->catalog);
}

// Returns true, since the copy continues.
static bool report(const struct copy *copy, const struct content_id *id, enum copy_outcome outcome,
                   const struct error *cause)
{
    copy->observer.note(copy->observer.context, id, outcome, cause);
    return true;
}

// Fails with ERROR_NOT_FOUND if the file has a mapping that the target lacks.
static bool check_mapping(struct database *target, const struct stored_file *file,
                          struct error *err)
{
    bool has_mapping = false;
    return !file->mapping.text[0] ||
           (catalog_has(target, &file->mapping, &has_mapping, err) &&
            (has_mapping || error_set(err, ERROR_NOT_FOUND, "not_found",
                                      "Its mapping %s could not be copied.", file->mapping.text)));
}

static bool put_file(const struct copy_end *to, const struct stored_file *file, int fd,
                     struct error *err)
{
    json_auto_t *fields = stored_file_fields(file);
    if (!fields)
        return error_no_memory(err);
    json_object_del(fields, "recorded_at"); // As a field, it would count as given by a user.
    struct file_changes changes = {.fields = fields, .max_labels = UINT64_MAX};
    struct new_file new_file = {.file = file};
    CLEANUP(stored_file_deinit) struct stored_file stored = {0};
    bool is_new = false;
    return to->blobs->put(to->blobs, &file->id, &(struct scratch_file){.fd = fd}, &new_file.blob,
                          err) &&
           catalog_put(to->catalog, &new_file, &changes, &stored, &is_new, err);
}

static bool copy_file(const struct copy *copy, const struct stored_file *file, struct error *err)
{
    const struct content_id *id = &file->id;
    bool was_there = false;
    if (!catalog_has(copy->to->catalog, id, &was_there, err))
        return false;
    if (was_there)
        return report(copy, id, COPY_WAS_THERE, NULL);
    if (!check_mapping(copy->to->catalog, file, err))
        return err->kind == ERROR_NOT_FOUND && report(copy, id, COPY_UNREADABLE, err);
    CLEANUP(close_descriptor) int fd = copy->from->blobs->open_once(copy->from->blobs, id, err);
    if (fd < 0)
        return report(copy, id, COPY_UNREADABLE, err);
    return put_file(copy->to, file, fd, err) && report(copy, id, COPY_DONE, NULL);
}

// Lists are newest first, so this reads their pages from the last to the first.
static bool copy_kind(const struct copy *copy, const struct file_kind *kind, struct error *err)
{
    struct database *source = copy->from->catalog;
    struct file_filter all = {0};
    struct file_list empty_page = {0};
    if (!catalog_list(source, kind, &all, 0, 0, &empty_page, err))
        return false;
    for (uint64_t left = empty_page.total; left;) {
        uint64_t count = min_u64(left, PAGE_FILES);
        left -= count;
        CLEANUP(file_list_deinit) struct file_list page = {0};
        if (!catalog_list(source, kind, &all, left, count, &page, err))
            return false;
        for (size_t i = page.files.count; i--;)
            if (!copy_file(copy, &page.files.items[i], err))
                return false;
    }
    return true;
}

bool copy_files(const struct copy_end *from, const struct copy_end *to,
                struct copy_observer observer, struct error *err)
{
    struct copy copy = {from, to, observer};
    for (const struct file_kind *const *kind = file_kinds; *kind; kind++)
        if (!copy_kind(&copy, *kind, err))
            return false;
    return history_copy(from->catalog, to->catalog, err);
}
