#include "server/store/catalog/entry.h"

#include <inttypes.h>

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

bool check_label_count(uint64_t count, uint64_t max_labels, struct error *err)
{
    return count <= max_labels ||
           error_set(err, ERROR_TOO_LARGE, "too_many_labels",
                     "That would make %" PRIu64 " labels, and the limit is %" PRIu64
                     ". Remove some, or raise --max-labels.",
                     count, max_labels);
}
