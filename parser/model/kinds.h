// The small vocabularies that readers, queries and exports share, with their public names.
#pragma once

enum layout { LAYOUT_REGULAR, LAYOUT_STREAMING, LAYOUT_PACKETS, LAYOUT_SIMPLEPERF, LAYOUT_COUNT };
enum trace_mode { MODE_UNKNOWN, MODE_SAMPLED, MODE_INSTRUMENTED, MODE_COUNT };

// CLOCK_DEFAULT is wall if the trace has it, else CPU. Waiting is wall minus CPU.
enum clock_kind { CLOCK_DEFAULT, CLOCK_WALL, CLOCK_CPU, CLOCK_WAITING, CLOCK_COUNT };

// THEME_AUTO follows the system of whoever looks at the picture.
enum theme { THEME_AUTO, THEME_LIGHT, THEME_DARK, THEME_COUNT };

// In the order of the Firefox Profiler's ART importer, whose numbers the Gecko export keeps.
enum category {
    CATEGORY_IDLE,
    CATEGORY_OTHER,
    CATEGORY_BLOCKED,
    CATEGORY_ANDROID,
    CATEGORY_JAVA,
    CATEGORY_KOTLIN,
    CATEGORY_ANDROIDX,
    CATEGORY_APP,
    CATEGORY_NATIVE,
    CATEGORY_COUNT,
};

extern const char *const layout_names[LAYOUT_COUNT];
extern const char *const mode_names[MODE_COUNT];
extern const char *const clock_names[CLOCK_COUNT];
extern const char *const theme_names[THEME_COUNT];
extern const char *const category_names[CATEGORY_COUNT];
