#include "parser/query/sampled_names.h"

#include "parser/base/cancel.h"
#include "parser/base/string_set.h"
#include "parser/model/categories.h"
#include "parser/model/java_names.h"

#include <stdio.h>

void sampled_names_deinit(struct sampled_names *names)
{
    for (size_t i = 0; i < names->texts.count; i++)
        free(names->texts.items[i]);
    free(names->texts.items);
    free(names->same_as);
}

static bool keep_name(struct sampled_names *names, struct marked_name parts, const char **name_out,
                      struct error *err)
{
    char *text;
    if (!array_reserve(&names->texts, 1, err))
        return false;
    if (asprintf(&text, "%s%.*s%s", parts.prefix, (int)parts.name.length, parts.name.start,
                 parts.suffix) < 0)
        return error_no_memory(err);
    *name_out = names->texts.items[names->texts.count++] = text;
    return true;
}

bool sampled_names_unmark(struct sampled_names *names, const char **name, struct error *err)
{
    struct marked_name parts = split_deduped_mark(*name);
    return (!*parts.prefix && !*parts.suffix) ||
           keep_name(names, (struct marked_name){"", parts.name, ""}, name, err);
}

static bool restore_mark(struct sampled_names *names, const char *recorded_name,
                         struct frame *frame, struct error *err)
{
    struct marked_name parts = split_deduped_mark(recorded_name);
    if (!*parts.prefix && !*parts.suffix)
        return true;
    frame->unmarked_name = frame->name;
    parts.name = span_of(frame->name);
    return keep_name(names, parts, &frame->name, err);
}

bool sampled_names_apply(struct sampled_names *names, const struct index *index,
                         struct frames *frames, struct error *err)
{
    CLEANUP(string_set_deinit) struct string_set java_names = {0};
    CLEANUP(free_pointer)
    uint32_t *first_frames = allocate(frames->count, sizeof *first_frames, err);
    names->same_as = allocate(frames->count, sizeof *names->same_as, err);
    if (!first_frames || !names->same_as)
        return false;
    for (uint32_t i = 0; i < frames->count; i++) {
        if (!cancel_check_step(i, err))
            return false;
        struct frame *frame = &frames->items[i];
        names->same_as[i] = i;
        if (!restore_mark(names, index->text + index->methods[i].name, frame, err))
            return false;
        if (is_native_signature(frame->signature))
            continue;
        frame->signature = "";
        size_t known_count = java_names.starts.count;
        uint32_t number = string_set_add(&java_names, span_of(frame->name), err);
        if (number == NO_INDEX)
            return false;
        if (java_names.starts.count > known_count)
            first_frames[number] = i;
        names->same_as[i] = first_frames[number];
    }
    frames->same_as = names->same_as;
    return true;
}
