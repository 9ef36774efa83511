// Which part of the system a method belongs to, by its name.
#pragma once
#include "parser/base/text.h"
#include "parser/model/kinds.h"

// A frame of native code has its file in place of a signature: "[libc.so]".
static inline bool is_native_signature(const char *signature)
{
    return *signature == '[';
}

// The category of "class.name" as far as it does not depend on the app: CATEGORY_OTHER for the
// app's own methods and for libraries.
enum category category_without_app(const char *name, const char *signature);

// The same for a section of a system trace.
enum category category_of_section(const char *name);

// Takes the next package off a comma-separated list as users type it. It may be empty.
struct span app_package_next(struct span *list);

// Whether `name` is a class or method in or below `package`, or in the class of that name.
bool is_in_package(const char *name, struct span package);

// Whether the method is of a library that many apps include.
bool is_well_known_library(const char *name);

static inline bool is_framework(enum category category)
{
    return category == CATEGORY_ANDROID || category == CATEGORY_ANDROIDX ||
           category == CATEGORY_JAVA || category == CATEGORY_KOTLIN;
}

// Whether a frame waits for a message: the poll, and native code below it. Android delivers input
// events from inside the poll, and their Java code is work.
static inline bool category_is_idle(enum category category, bool is_caller_idle)
{
    return category == CATEGORY_IDLE || (is_caller_idle && category == CATEGORY_NATIVE);
}
