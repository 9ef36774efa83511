// The first pass over a system trace: its processes, threads and tracks, and the hints at its app.
#pragma once
#include "parser/model/recording.h"
#include "parser/system/event.h"

// How much a thread, a track or a process recorded.
struct activity {
    uint64_t records; // Sections and samples.
    uint64_t ui_frames;
    uint64_t draws;
};

// Names are numbers in the survey's `names`, where 0 is the empty one.
struct surveyed_thread {
    uint32_t tid;
    uint32_t pid; // 0 if unknown.
    uint32_t name;
    uint32_t creator; // The number of the thread whose process it joined, or NO_INDEX.
    uint64_t born_ns;
    uint64_t replaced_ns; // When another thread got its id, or UINT64_MAX.
    struct activity activity;
    bool has_sections; // On its own stack.
};

struct surveyed_process {
    uint32_t pid;
    uint32_t name;
    struct activity activity;
};

struct surveyed_track {
    struct track_description description;
    uint32_t name;
    uint64_t first_ns;
    struct activity activity;
};

// From the strongest to the weakest.
enum hint_kind { HINT_HIGHLIGHTED, HINT_LAUNCHED, HINT_CONFIGURED };

// A package that may be the app.
struct app_hint {
    enum hint_kind kind;
    uint32_t name;
    uint64_t order;
};

enum { RECENT_FACTS = 4096 };

struct survey {
    const struct trace_limits *limits;
    struct string_set names;
    bool has_waking;
    bool has_switches;
    ARRAY(struct app_hint) hints;
    ARRAY(struct surveyed_track) tracks;
    struct id_map track_numbers;

    // Each distinct statement about a thread, since they come in any order.
    ARRAY(struct fact) facts;
    struct table fact_table;
    uint32_t recent_names[RECENT_FACTS]; // Caches of `fact_table`, by the low bits of the tid.
    uint32_t recent_pids[RECENT_FACTS];

    // Filled by survey_finish().
    ARRAY(struct surveyed_thread) threads;
    struct id_map thread_numbers; // Of the last thread with each id.
    ARRAY(struct surveyed_process) processes;
    struct id_map process_numbers;
};

// Call survey_deinit() even if this fails.
MUST_CHECK bool survey_init(struct survey *survey, const struct trace_limits *limits,
                            struct error *err);
void survey_deinit(struct survey *survey);

MUST_CHECK bool survey_add(struct survey *survey, const struct system_event *event,
                           struct error *err);

// A later description of a track replaces an earlier one.
MUST_CHECK bool survey_add_track(struct survey *survey, struct track_description description,
                                 struct span name, struct error *err);

// Among hints of one kind, the one of the lowest `order` comes first.
MUST_CHECK bool survey_add_hint(struct survey *survey, enum hint_kind kind, struct span package,
                                uint64_t order, struct error *err);

// Works out the threads and the processes, and sorts the hints.
MUST_CHECK bool survey_finish(struct survey *survey, struct error *err);

static inline struct span survey_name(const struct survey *survey, uint32_t name)
{
    return string_set_at(&survey->names, name);
}

// Both are empty if the name is unknown.
struct span survey_process_name(const struct survey *survey, uint32_t pid);
struct span survey_thread_name(const struct survey *survey, uint32_t tid);

// The process of a track or of its nearest parent that has one; 0 if none does.
uint32_t survey_track_pid(const struct survey *survey, const struct surveyed_track *track);
