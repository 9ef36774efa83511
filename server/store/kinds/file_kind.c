#include "server/store/kinds/file_kind.h"

#include <string.h>

const struct file_kind *const file_kinds[] = {&mapping_kind, &results_kind, &profile_kind,
                                              &trace_kind, NULL};

bool file_kind_has_field(const struct file_kind *kind, const char *field)
{
    for (const char *const *name = kind->fields; *name; name++)
        if (strcmp(*name, field) == 0)
            return true;
    return false;
}

const struct file_kind *file_kind_of_start(struct input input)
{
    for (const struct file_kind *const *kind = file_kinds; *kind; kind++)
        if ((*kind)->matches_start && (*kind)->matches_start(input))
            return *kind;
    return &trace_kind;
}

const struct file_kind *file_kind_of_zip(int fd)
{
    for (const struct file_kind *const *kind = file_kinds; *kind; kind++)
        if ((*kind)->matches_zip && (*kind)->matches_zip(fd))
            return *kind;
    return NULL;
}
