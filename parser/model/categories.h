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

// Whether `name` is a class or method in or below `package`, or in the class of that name.
bool is_in_package(const char *name, struct span package);

// Whether the method is of a library that many apps include.
bool is_well_known_library(const char *name);

static inline bool is_framework(enum category category)
{
    return category == CATEGORY_ANDROID || category == CATEGORY_ANDROIDX ||
           category == CATEGORY_JAVA || category == CATEGORY_KOTLIN;
}
