// The enums that readers, queries and exports share, with their public names.
#pragma once

// What later stages need to know about an input format. They test these bits, never its name.
enum format_trait {
    // A profiler outside the runtime sampled whole stacks. The trace is known to be sampled, a
    // stack may lack its outermost frames, and its times are not comparable with those of ART's
    // tracer.
    TRAIT_STACK_SAMPLES = 1,
    // Frames are named by native symbols; see parser/query/sampled_names.h.
    TRAIT_SYMBOL_NAMES = 2,
    // Threads have Linux's ids and names, so the main thread is the one with the process's id.
    TRAIT_LINUX_THREADS = 4,
    // It is one app of a system trace; see parser/index/system.h.
    TRAIT_SYSTEM = 8,
};

// What a trace's stacks are made of. A system trace can have all three, and its default is the
// first that it has. Any other trace has one.
enum source { SOURCE_DEFAULT, SOURCE_METHODS, SOURCE_SAMPLES, SOURCE_SECTIONS, SOURCE_COUNT };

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

extern const char *const source_names[SOURCE_COUNT];
extern const char *const mode_names[MODE_COUNT];
extern const char *const clock_names[CLOCK_COUNT];
extern const char *const theme_names[THEME_COUNT];
extern const char *const category_names[CATEGORY_COUNT];
