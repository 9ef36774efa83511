#include "server/store/catalog/catalog.h"

void entry_deinit(struct entry *entry)
{
    free(entry->title);
    free(entry->file_name);
    free(entry->app);
    json_decref(entry->labels);
    json_decref(entry->summary);
    *entry = (struct entry){0};
}

void entry_page_deinit(struct entry_page *page)
{
    for (size_t i = 0; i < page->entries.count; i++)
        entry_deinit(&page->entries.items[i]);
    free(page->entries.items);
    *page = (struct entry_page){0};
}

bool error_no_such_trace(struct error *err, const char *id)
{
    return error_set(err, ERROR_NOT_FOUND, "trace_not_found",
                     "There is no trace %.64s. It may have been deleted; check the link, or upload "
                     "the file again.",
                     id);
}

bool error_no_match(struct error *err, const struct entry_filter *filter)
{
    return error_set(err, ERROR_NOT_FOUND, "trace_not_found", "%s",
                     filter->label_count
                         ? "No trace has these labels yet. Upload one with -F label=KEY=VALUE."
                         : "There are no traces yet. Upload one first.");
}
