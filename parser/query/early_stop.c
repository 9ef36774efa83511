#include "parser/query/early_stop.h"

static bool outlasts_range(const struct selection *selection)
{
    for (size_t i = 0; i < selection->threads.count; i++)
        if (selection_thread(selection, i)->end_ns < selection->query->to_ns)
            return false;
    return selection->threads.count > 0;
}

enum warning selection_find_early_stop(const struct selection *selection)
{
    static const enum warning stops[] = {WARNING_OVERFLOW, WARNING_TRUNCATED,
                                         WARNING_THREAD_BUFFER_FULL};
    for (size_t i = 0; i < COUNT_OF(stops); i++)
        if (selection->index->metadata.warnings[stops[i]] && !outlasts_range(selection))
            return stops[i];
    return WARNING_COUNT;
}
