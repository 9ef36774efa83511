#include "server/http/uploads/storing.h"

#include "server/http/resources/fields.h"
#include "server/http/resources/traces.h"
#include "server/http/uploads/top_findings.h"

#include <stdio.h>

void stored_deinit(struct stored *stored)
{
    json_decref(stored->description);
    *stored = (struct stored){0};
}

bool store_mapping(struct request *request, const struct uploaded *uploaded,
                   struct artifact *mapping_out, bool *is_new_out, struct error *err)
{
    json_auto_t *summary = json_object();
    if (!summary)
        return error_no_memory(err);
    return store_put_artifact(request->server->store, ARTIFACT_MAPPING, uploaded->mapping, summary,
                              uploaded->mapping_name, mapping_out, is_new_out, err);
}

bool store_mapping_beside(struct request *request, struct uploaded *uploaded, struct error *err)
{
    CLEANUP(artifact_deinit) struct artifact mapping = {0};
    bool is_new = false;
    if (uploaded->mapping && !store_mapping(request, uploaded, &mapping, &is_new, err))
        return false;
    uploaded->mapping = NULL;
    return true;
}

// A mapping or an app changes what is known, and either may be left from an earlier upload.
static json_t *info_as_stored(struct request *request, struct entry *entry, json_t *plain_info,
                              struct error *err)
{
    if (!entry->app && !entry->mapping.text[0])
        return json_incref(plain_info);
    if (entry->mapping.text[0] && !update_summary(request, entry, err))
        return NULL;
    return stored_info(request, entry, err);
}

bool store_trace(struct request *request, struct uploaded *uploaded, struct stored *stored_out,
                 struct error *err)
{
    struct entry_changes changes;
    CLEANUP(entry_deinit) struct entry entry = {0};
    json_auto_t *plain = read_changes(request->settings, uploaded->fields, &changes, err)
                             ? plain_info(uploaded->file->index, err)
                             : NULL;
    if (!plain || !store_mapping_beside(request, uploaded, err))
        return false;
    json_auto_t *summary = summary_of(plain);
    if (!store_put(request->server->store, uploaded->file, summary, &changes, &entry,
                   &stored_out->is_new, err))
        return false;
    json_auto_t *info = info_as_stored(request, &entry, plain, err);
    if (!info)
        return false;
    stored_out->description = describe_trace(request, &entry, info);
    if (stored_out->description)
        add_top_findings(request, &entry, stored_out->description);
    (void)snprintf(stored_out->api_path, sizeof stored_out->api_path, "/api/v1/traces/%s",
                   entry.id.text);
    (void)snprintf(stored_out->page_path, sizeof stored_out->page_path, "/t/%s", entry.id.text);
    return stored_out->description || error_no_memory(err);
}
