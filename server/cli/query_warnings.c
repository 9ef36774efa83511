#include "server/cli/query_warnings.h"

#include "parser/base/units.h"
#include "parser/model/categories.h"
#include "parser/query/frames.h"
#include "server/cli/options.h"

static void check_package(const struct frames *frames, struct span package)
{
    for (uint32_t i = 0; i < frames->count; i++)
        if (is_in_package(frames->items[i].name, package))
            return;
    print_warning(NULL, "--app names '%.*s', but the trace has no method in that package.",
                  (int)package.length, package.start);
}

static void check_transform(const struct frames *frames, const char *method)
{
    for (uint32_t i = 0; i < frames->count; i++)
        if (names_frame(method, &frames->items[i]))
            return;
    print_warning(NULL,
                  "--transform names '%.300s', but the trace has no such method. Give the name "
                  "with its package, as 'artflame top' shows it.",
                  method);
}

bool print_query_warnings(const struct index *index, const struct query *query, struct error *err)
{
    if (query->from_ns > index->facts.duration_ns)
        print_warning(NULL, "The range starts after the end of the trace, which lasts %s.",
                      format_duration(index->facts.duration_ns).text);
    if (!query->apps.count && !query->transforms.count)
        return true;
    CLEANUP(frames_deinit) struct frames frames = {0};
    if (!frames_init(&frames, index, query, err))
        return false;
    for (size_t i = 0; query->apps.count && i < frames.app_packages.count; i++)
        check_package(&frames, frames.app_packages.items[i]);
    for (size_t i = 0; i < query->transforms.count; i++)
        check_transform(&frames, query->transforms.items[i].method);
    return true;
}
