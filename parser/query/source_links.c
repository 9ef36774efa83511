#include "parser/query/source_links.h"

#include "parser/model/categories.h"
#include "parser/model/java_names.h"
#include "parser/query/frames.h"

const char *const source_link_placeholders[] = {"commit", "package", "file", NULL};

static const struct url_template *choose_template(const url_template_list *templates,
                                                  const struct frame *frame)
{
    const struct url_template *best = NULL;
    for (size_t i = 0; templates && i < templates->count; i++) {
        const struct url_template *template = &templates->items[i];
        const bool applies = template->scope.length
                                 ? is_in_package(frame_plain_name(frame), template->scope)
                                 : frame->category == CATEGORY_APP;
        if (applies && (!best || template->scope.length > best->scope.length))
            best = template;
    }
    return best;
}

bool source_link_create(struct source_links links, const struct frame *frame, char **url_out,
                        struct error *err)
{
    *url_out = NULL;
    const struct url_template *template =
        frame->source_file ? choose_template(links.templates, frame) : NULL;
    if (!template)
        return true;
    const struct span owner = class_of_method(frame_plain_name(frame));
    const char *dot = memrchr(owner.start, '.', owner.length);
    const struct url_field fields[] = {
        {"commit", .value = span_of(links.commit && *links.commit ? links.commit : "HEAD")},
        {"package", {owner.start, dot ? (size_t)(dot - owner.start) : 0}, .separator = '.'},
        {"file", .value = span_of(frame->source_file)},
        {0},
    };
    return url_template_fill(template, fields, url_out, err);
}
