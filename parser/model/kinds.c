#include "parser/model/kinds.h"

const char *const source_names[SOURCE_COUNT] = {"default", "methods", "samples", "sections"};
const char *const mode_names[MODE_COUNT] = {"unknown", "sampled", "instrumented"};
const char *const clock_names[CLOCK_COUNT] = {"default", "wall", "cpu", "waiting"};
const char *const theme_names[THEME_COUNT] = {"auto", "light", "dark"};
const char *const category_names[CATEGORY_COUNT] = {
    "idle", "other", "blocked", "android", "java", "kotlin", "androidx", "app", "native",
};
