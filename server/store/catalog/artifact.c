#include "server/store/catalog/artifact.h"

#include "parser/base/units.h"

const char *const artifact_kind_names[ARTIFACT_KIND_COUNT] = {"mapping", "profile"};

bool parse_artifact_kind(const char *name, enum artifact_kind *kind_out)
{
    for (enum artifact_kind kind = 0; kind < ARTIFACT_KIND_COUNT; kind++) {
        if (strcmp(name, artifact_kind_names[kind]) == 0) {
            *kind_out = kind;
            return true;
        }
    }
    return false;
}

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

bool error_no_such_artifact(struct error *err, const char *what, const char *id)
{
    return error_set(
        err, ERROR_NOT_FOUND, "not_found",
        "There is no %s %.64s. It may have been deleted; check the id, or upload the file again.",
        what, id);
}

bool error_mapping_in_use(struct error *err, uint64_t trace_count)
{
    return error_set(
        err, ERROR_CONFLICT, "mapping_in_use",
        "The mapping is in use by %s trace%s. Delete %s, or set %s mapping to null, first.",
        format_count(trace_count).text, trace_count == 1 ? "" : "s",
        trace_count == 1 ? "that" : "those", trace_count == 1 ? "its" : "their");
}
