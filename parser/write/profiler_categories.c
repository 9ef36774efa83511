#include "parser/write/profiler_categories.h"

#include "parser/base/numbers.h"
#include "parser/query/app_packages.h"

#include <ctype.h>
#include <stdio.h>

static const struct {
    const char *name;
    const char *color;
} styles[CATEGORY_COUNT] = {
    [CATEGORY_IDLE] = {"Idle", "transparent"},
    [CATEGORY_OTHER] = {"Other", "grey"},
    [CATEGORY_BLOCKED] = {"Blocked", "lightblue"},
    [CATEGORY_ANDROID] = {"Android", "yellow"},
    [CATEGORY_JAVA] = {"Java", "blue"},
    [CATEGORY_KOTLIN] = {"Kotlin / KotlinX", "purple"},
    [CATEGORY_ANDROIDX] = {"AndroidX", "orange"},
    [CATEGORY_APP] = {"App", "green"},
    [CATEGORY_NATIVE] = {"Native", "brown"},
};

void json_put_profiler_categories(struct json *json, const struct frames *frames,
                                  bool with_subcategories)
{
    char app_name[80] = "";
    if (frames->app_packages.count) {
        struct span owner = package_owner(frames->app_packages.items[0]);
        (void)snprintf(app_name, sizeof app_name, "%.*s",
                       (int)min_u64(owner.length, sizeof app_name), owner.start);
        text_make_printable(app_name);
        app_name[0] = (char)toupper((unsigned char)app_name[0]);
    }
    json_open(json, "categories", '[');
    for (size_t i = 0; i < CATEGORY_COUNT; i++) {
        json_open(json, NULL, '{');
        json_put_text(json, "name", i == CATEGORY_APP && *app_name ? app_name : styles[i].name);
        json_put_text(json, "color", styles[i].color);
        if (with_subcategories)
            json_put_literal(json, "subcategories", "[\"Other\"]");
        json_close(json, '}');
    }
    json_close(json, ']');
}
