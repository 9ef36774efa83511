#include "parser/query/app_packages.h"

#include "parser/base/cancel.h"
#include "parser/base/string_set.h"
#include "parser/index/system.h"
#include "parser/model/categories.h"
#include "parser/model/java_names.h"

#include <ctype.h>

// What one method adds to the score of its package. Each method counts once, with its strongest
// evidence.
enum evidence {
    EVIDENCE_NONE = 0,
    EVIDENCE_RUNS = 1,
    EVIDENCE_CALLBACK = 10,   // The framework calls its onSomething(): a view, a listener.
    EVIDENCE_COMPONENT = 200, // A lifecycle method of a fragment, service or receiver.
    // A lifecycle method of the application or an activity, or one that starts or stops tracing.
    EVIDENCE_ENTRY = 1000000,
};

enum { MAX_FAMILIES = 3 };

// Package segments that name a top-level domain or a hosting site, and so not the owner. Country
// codes are treated likewise.
static const char *const shared_segments[] = {
    "com",   "org",       "net",    "edu",        "gov",         "dev",     "app",
    "info",  "biz",       "xyz",    "top",        "pro",         "github",  "gitlab",
    "gitee", "bitbucket", "google", "googlecode", "sourceforge", "appspot", "blogspot",
};

static bool is_shared_segment(struct span segment, struct span before)
{
    if (span_equals(before, "com.google.") || span_equals(before, "com.google.android."))
        return span_equals(segment, "android") || span_equals(segment, "apps");
    for (size_t i = 0; i < COUNT_OF(shared_segments); i++)
        if (span_equals(segment, shared_segments[i]))
            return true;
    if (before.length == strlen("uk.") || span_equals(before, "com."))
        return span_equals(segment, "co") || span_equals(segment, "ac") ||
               span_equals(segment, "cn");
    return segment.length == 2 && !before.length;
}

struct span package_owner(struct span package)
{
    struct span rest = package;
    struct span segment = span_split(&rest, '.');
    while (rest.length &&
           is_shared_segment(segment,
                             (struct span){package.start, (size_t)(segment.start - package.start)}))
        segment = span_split(&rest, '.');
    return segment;
}

// The start of a method's name, including its owner, such as "org.mozilla"; empty if it has no
// package.
static struct span owner_prefix(const char *name)
{
    const char *class_dot = memrchr(name, '.', class_of_method(name).length);
    if (!class_dot)
        return (struct span){name, 0};
    struct span owner = package_owner((struct span){name, (size_t)(class_dot - name)});
    return (struct span){name, (size_t)(owner.start + owner.length - name)};
}

static bool is_callback_name(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && ((dot[1] == 'o' && dot[2] == 'n' && isupper((unsigned char)dot[3])) ||
                   strcmp(dot, ".attachBaseContext") == 0);
}

// The evidence that a callback gives, which depends on its caller.
static enum evidence evidence_from_caller(const struct frame *caller)
{
    if (caller->category != CATEGORY_ANDROID && caller->category != CATEGORY_ANDROIDX)
        return EVIDENCE_RUNS;
    if (text_starts_with(frame_plain_name(caller), "android.app.Instrumentation.call") ||
        text_starts_with(frame_plain_name(caller), "android.app.Activity.perform") ||
        text_starts_with(frame_plain_name(caller), "android.app.Application.attach"))
        return EVIDENCE_ENTRY;
    if (text_starts_with(frame_plain_name(caller), "android.app.") ||
        strstr(frame_plain_name(caller), ".Fragment.perform"))
        return EVIDENCE_COMPONENT;
    return EVIDENCE_CALLBACK;
}

static void strengthen(enum evidence *evidence, enum evidence found)
{
    if (*evidence != EVIDENCE_NONE && found > *evidence)
        *evidence = found;
}

enum role { ROLE_NONE, ROLE_CALLBACK, ROLE_TRACING_SWITCH };

// Adds the evidence that lies in who calls whom, among one thread's nodes.
static bool weigh_calls(const struct index *index, struct index_slice slice,
                        const struct frames *frames, const enum role *roles,
                        enum evidence *evidence, struct error *err)
{
    const struct index_node *nodes = index->nodes + slice.first;
    for (uint32_t i = 1; i < slice.count; i++) {
        if (!cancel_check_step(i, err))
            return false;
        uint32_t frame = nodes[i].method;
        if (roles[frame] == ROLE_NONE || !nodes[i].parent)
            continue;
        uint32_t caller = nodes[nodes[i].parent].method;
        if (roles[frame] == ROLE_CALLBACK)
            strengthen(&evidence[frame], evidence_from_caller(&frames->items[caller]));
        else
            strengthen(&evidence[caller], EVIDENCE_ENTRY);
    }
    return true;
}

// Fills in the evidence that each frame gives.
static bool weigh_frames(const struct index *index, const struct frames *frames,
                         enum evidence *evidence, struct error *err)
{
    CLEANUP(free_pointer) enum role *roles = allocate(frames->count, sizeof *roles, err);
    if (!roles)
        return false;
    for (uint32_t i = 0; i < frames->count; i++) {
        if (!cancel_check_step(i, err))
            return false;
        const struct frame *frame = &frames->items[i];
        if (frame->category == CATEGORY_OTHER && !is_well_known_library(frame_plain_name(frame))) {
            evidence[i] = EVIDENCE_RUNS;
            roles[i] = is_callback_name(frame_plain_name(frame)) ? ROLE_CALLBACK : ROLE_NONE;
        } else if (text_starts_with(frame_plain_name(frame), "android.os.Debug.st") &&
                   strstr(frame_plain_name(frame), "MethodTracing")) {
            roles[i] = ROLE_TRACING_SWITCH;
        }
    }
    for (uint32_t t = 0; t < index->counts[SECTION_THREADS]; t++)
        if (!cancel_check(err) ||
            !weigh_calls(index, index->threads[t].nodes, frames, roles, evidence, err))
            return false;
    return true;
}

static bool ignore_other_sources(const struct index *index, enum evidence *evidence,
                                 struct error *err)
{
    CLEANUP(free_pointer) bool *is_used = index_methods_in_source(index, err);
    for (uint32_t i = 0; is_used && i < index->counts[SECTION_METHODS]; i++)
        evidence[i] = is_used[i] ? evidence[i] : EVIDENCE_NONE;
    return is_used != NULL;
}

struct candidate {
    struct span prefix;
    uint64_t score;
    uint32_t family;
    uint64_t family_score;
};

// "org.x", "com.x" and "x" are three candidates of one family.
struct election {
    struct string_set prefixes;
    struct string_set owners;
    ARRAY(struct candidate) candidates; // By the number of the prefix.
    ARRAY(uint64_t) family_scores;      // By the number of the owner.
};

static void election_deinit(struct election *election)
{
    string_set_deinit(&election->prefixes);
    string_set_deinit(&election->owners);
    free(election->candidates.items);
    free(election->family_scores.items);
}

// A shrinker's packages ("a.b") may hold anyone's code, so they count only if they hold the
// application or an activity.
static bool is_shrunk(struct span prefix)
{
    return package_owner(prefix).length <= 2 && prefix.length <= strlen("ab.cd");
}

static bool vote(struct election *election, struct span prefix, uint64_t score, struct error *err)
{
    uint32_t number = string_set_add(&election->prefixes, prefix, err);
    if (number == NO_INDEX)
        return false;
    if (number == election->candidates.count) {
        uint32_t family = string_set_add(&election->owners, package_owner(prefix), err);
        if (family == NO_INDEX ||
            (family == election->family_scores.count &&
             !array_push(&election->family_scores, err, 0)) ||
            !array_push(&election->candidates, err,
                        (struct candidate){.prefix = prefix, .family = family}))
            return false;
    }
    struct candidate *candidate = &election->candidates.items[number];
    if (is_shrunk(prefix) && score < EVIDENCE_ENTRY)
        score = 0;
    candidate->score += score;
    election->family_scores.items[candidate->family] += score;
    return true;
}

static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    if (a->family != b->family)
        return a->family_score != b->family_score ? compare_u64(b->family_score, a->family_score)
                                                  : compare_u64(a->family, b->family);
    return a->score != b->score ? compare_u64(b->score, a->score)
                                : strcmp(a->prefix.start, b->prefix.start);
}

// The best family wins, and so do the next that also hold an application or an activity.
static bool elect(struct election *election, struct frames *frames, struct error *err)
{
    struct candidate *candidates = election->candidates.items;
    size_t count = election->candidates.count;
    for (size_t i = 0; i < count; i++)
        candidates[i].family_score = election->family_scores.items[candidates[i].family];
    if (count)
        qsort(candidates, count, sizeof *candidates, compare_candidates);
    for (size_t i = 0, families = 1; i < min_u64(count, MAX_APP_PACKAGES); i++) {
        if (i && candidates[i].family != candidates[i - 1].family &&
            (++families > MAX_FAMILIES || candidates[i].family_score < EVIDENCE_ENTRY))
            break;
        if (!array_push(&frames->app_packages, err, candidates[i].prefix))
            return false;
    }
    return true;
}

bool frames_infer_app_packages(const struct index *index, struct frames *frames, struct error *err)
{
    struct span stated = span_of(index_property(index, "app-package"));
    // A system trace's app is known, and comes first. Sections' names say nothing of its code.
    bool lists_stated = index_is_system_trace(index) && stated.length;
    if (lists_stated && !array_push(&frames->app_packages, err, stated))
        return false;
    if (index->source == SOURCE_SECTIONS)
        return true;
    CLEANUP(election_deinit) struct election election = {0};
    CLEANUP(free_pointer) enum evidence *evidence = allocate(frames->count, sizeof *evidence, err);
    if (!evidence || !weigh_frames(index, frames, evidence, err) ||
        (index_is_system_trace(index) && !ignore_other_sources(index, evidence, err)))
        return false;
    // An application id need not be a package name, so it counts only for code that lies below it.
    for (uint32_t i = 0; i < frames->count; i++) {
        if (!cancel_check_step(i, err))
            return false;
        if (stated.length && evidence[i] &&
            is_in_package(frame_plain_name(&frames->items[i]), stated))
            evidence[i] = EVIDENCE_ENTRY;
        if (evidence[i] == EVIDENCE_NONE)
            continue;
        struct span prefix = owner_prefix(frame_plain_name(&frames->items[i]));
        if (prefix.length && !vote(&election, prefix, evidence[i], err))
            return false;
    }
    if (!elect(&election, frames, err))
        return false;
    for (size_t i = 1; lists_stated && i < frames->app_packages.count; i++)
        if (spans_equal(frames->app_packages.items[i], stated))
            frames->app_packages.items[i] =
                frames->app_packages.items[--frames->app_packages.count];
    return true;
}
