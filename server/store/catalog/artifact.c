#include "server/store/catalog/artifact.h"

const char *const artifact_kind_names[ARTIFACT_KIND_COUNT] = {"mapping", "profile"};
const char *const artifact_not_found_codes[ARTIFACT_KIND_COUNT] = {"mapping_not_found",
                                                                   "profile_not_found"};

void artifact_deinit(struct artifact *artifact)
{
    free(artifact->file_name);
    json_decref(artifact->summary);
    *artifact = (struct artifact){0};
}

void artifact_page_deinit(struct artifact_page *page)
{
    for (size_t i = 0; i < page->artifacts.count; i++)
        artifact_deinit(&page->artifacts.items[i]);
    free(page->artifacts.items);
    *page = (struct artifact_page){0};
}

bool error_no_such_artifact(struct error *err, enum artifact_kind kind, const char *id)
{
    return error_set(
        err, ERROR_NOT_FOUND, artifact_not_found_codes[kind],
        "There is no %s %s. It may have been deleted; check the id, or upload the file again.",
        artifact_kind_names[kind], id);
}
