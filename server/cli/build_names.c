#include "server/cli/build_names.h"

#include "parser/base/numbers.h"
#include "parser/base/text.h"

static struct span without_last_slashes(const char *path)
{
    struct span span = span_of(path);
    while (span.length > 1 && span.start[span.length - 1] == '/')
        span.length--;
    return span;
}

static bool can_be_left_off(struct span end)
{
    return *end.start == '/' ||
           (*end.start == '.' && strspn(end.start, ".-abcdefghijklmnopqrstuvwxyz") >= end.length);
}

struct shared_path_parts shared_path_parts_of(text_list paths)
{
    const struct span first = without_last_slashes(paths.items[0]);
    size_t start = saturating_sub(first.length, 1);
    size_t end = first.length;
    size_t shortest = first.length;
    for (size_t i = 1; i < paths.count; i++) {
        const struct span path = without_last_slashes(paths.items[i]);
        shortest = min_u64(shortest, path.length);
        size_t same = 0;
        while (same < min_u64(start, path.length) && path.start[same] == first.start[same])
            same++;
        start = same;
        for (same = 0; same < min_u64(end, path.length); same++)
            if (path.start[path.length - 1 - same] != first.start[first.length - 1 - same])
                break;
        end = same;
    }
    while (start && first.start[start - 1] != '/')
        start--;
    end = min_u64(end, saturating_sub(shortest, start + 1));
    while (end && !can_be_left_off(span_after(first, first.length - end)))
        end--;
    return (struct shared_path_parts){start, end};
}

struct path_name build_name_of(const char *path, struct shared_path_parts shared)
{
    const size_t length = without_last_slashes(path).length - shared.start_bytes - shared.end_bytes;
    struct path_name name = {""};
    text_join(name.text, "", "%.*s", (int)length, path + shared.start_bytes);
    text_make_printable(name.text);
    return name;
}
