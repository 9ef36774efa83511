// R8 and ProGuard mappings.
#include "server/store/kinds/file_kind.h"

#include "parser/mapping/renaming.h"
#include "parser/read/archive.h"

// A zip passes here because it may be an AAB. The upload then stores the mapping inside it instead.
static bool check(const struct incoming_file *file, struct error *err)
{
    if (is_zip_file(file->fd))
        return true;
    struct renaming *empty =
        renaming_create(file->input, file->limits->max_unpacked_bytes, NULL, 0, err);
    bool is_mapping = empty != NULL;
    renaming_destroy(empty);
    return is_mapping;
}

static json_t *describe(int fd, const struct index *index, struct error *err)
{
    (void)fd, (void)index;
    json_t *details = json_object();
    if (!details)
        error_no_memory(err);
    return details;
}

const struct file_kind mapping_kind = {
    .name = "mapping",
    .plural = "mappings",
    .noun = "mapping",
    .not_found_code = "mapping_not_found",
    .fields = (const char *const[]){"title", "file_name", "labels", "other_labels", "pinned",
                                    "recorded_at", NULL},
    .check = check,
    .describe = describe,
    .summarise = json_copy,
};
