#include "parser/query/shrunk_names.h"

#include "parser/model/categories.h"
#include "parser/model/java_names.h"

struct name_parts {
    bool is_class_minified;
    bool is_method_minified;
    bool is_package_minified; // Nothing readable follows its first word: "a0", "com.a.b" or none.
};

static struct name_parts examine_name(const char *name, const char *last_dot)
{
    struct name_parts parts = {.is_method_minified = is_minified_name(span_of(last_dot + 1)),
                               .is_package_minified = true};
    struct span rest = {name, (size_t)(last_dot - name)};
    struct span word = span_split(&rest, '.');
    while (rest.length) {
        word = span_split(&rest, '.');
        parts.is_package_minified &= !rest.length || is_minified_name(word);
    }
    parts.is_class_minified = is_minified_name(span_split(&word, '$'));
    return parts;
}

// The libraries of these categories are published with readable names, like the app's own code.
static bool is_published_readable(enum category category)
{
    return category == CATEGORY_APP || category == CATEGORY_ANDROIDX || category == CATEGORY_KOTLIN;
}

// The dot before the method's name, or NULL if R8 has no say in the name.
static const char *find_shrinkable_name(const struct frame *frame)
{
    bool is_in_apk = is_published_readable(frame->category) || frame->category == CATEGORY_OTHER;
    return is_in_apk && !is_native_signature(frame->signature) ? strrchr(frame->name, '.') : NULL;
}

bool frame_looks_minified(const struct frame *frame)
{
    const char *last_dot = find_shrinkable_name(frame);
    if (!last_dot)
        return false;
    struct name_parts parts = examine_name(frame->name, last_dot);
    return parts.is_class_minified || parts.is_method_minified;
}

bool frames_look_shrunk(const struct frames *frames)
{
    uint64_t method_count = 0;
    uint64_t minified_count = 0;
    bool has_minified_class = false;
    for (uint32_t i = 0; i < frames->count; i++) {
        const struct frame *frame = &frames->items[i];
        const char *last_dot = find_shrinkable_name(frame);
        if (!last_dot)
            continue;
        method_count++;
        struct name_parts parts = examine_name(frame->name, last_dot);
        if (is_published_readable(frame->category) ||
            (parts.is_package_minified && !is_well_known_library(frame->name))) {
            minified_count += parts.is_class_minified || parts.is_method_minified;
            has_minified_class |= parts.is_class_minified;
        }
    }
    // People write short method names too, such as Log.d and Point.of, but not short class names.
    return has_minified_class && minified_count * 5 >= method_count;
}
