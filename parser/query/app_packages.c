#include "parser/query/app_packages.h"

#include "parser/base/string_set.h"
#include "parser/model/categories.h"

#include <ctype.h>

// What one method adds to the score of its package. A method counts once, at its best.
enum evidence {
    EVIDENCE_NONE = 0,
    EVIDENCE_RUNS = 1,
    EVIDENCE_CALLBACK = 10,   // The framework calls its onSomething(): a view, a listener.
    EVIDENCE_COMPONENT = 200, // A step in the life of a fragment, service or receiver.
    EVIDENCE_ENTRY =
        1000000, // Likewise of the application or an activity, or it starts or stops tracing.
};

enum { MAX_FAMILIES = 3 };

// Segments that say where a name was registered, not whose it is. So is a country's code.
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

// The name of a method up to and with its owner, such as "org.mozilla"; empty if it has no package.
static struct span owner_prefix(const char *name)
{
    const char *method_dot = strrchr(name, '.');
    const char *class_dot = method_dot ? memrchr(name, '.', (size_t)(method_dot - name)) : NULL;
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

// Of a callback, by who calls it.
static enum evidence evidence_from_caller(const struct frame *caller)
{
    if (caller->category != CATEGORY_ANDROID && caller->category != CATEGORY_ANDROIDX)
        return EVIDENCE_RUNS;
    if (text_starts_with(caller->name, "android.app.Instrumentation.call") ||
        text_starts_with(caller->name, "android.app.Activity.perform") ||
        text_starts_with(caller->name, "android.app.Application.attach"))
        return EVIDENCE_ENTRY;
    if (text_starts_with(caller->name, "android.app.") || strstr(caller->name, ".Fragment.perform"))
        return EVIDENCE_COMPONENT;
    return EVIDENCE_CALLBACK;
}

static void strengthen(enum evidence *evidence, enum evidence found)
{
    if (*evidence != EVIDENCE_NONE && found > *evidence)
        *evidence = found;
}

enum role { ROLE_NONE, ROLE_CALLBACK, ROLE_TRACING_SWITCH };

// The evidence that each frame gives. The caller frees it.
static enum evidence *weigh_frames(const struct index *index, const struct frames *frames,
                                   struct error *err)
{
    CLEANUP(free_pointer) enum role *roles = allocate(frames->count, sizeof *roles, err);
    enum evidence *evidence = roles ? allocate(frames->count, sizeof *evidence, err) : NULL;
    if (!evidence)
        return NULL;
    for (uint32_t i = 0; i < frames->count; i++) {
        const struct frame *frame = &frames->items[i];
        if (frame->category == CATEGORY_OTHER && !is_well_known_library(frame->name)) {
            evidence[i] = EVIDENCE_RUNS;
            roles[i] = is_callback_name(frame->name) ? ROLE_CALLBACK : ROLE_NONE;
        } else if (text_starts_with(frame->name, "android.os.Debug.st") &&
                   strstr(frame->name, "MethodTracing")) {
            roles[i] = ROLE_TRACING_SWITCH;
        }
    }
    for (uint32_t t = 0; t < index->counts[SECTION_THREADS]; t++) {
        const struct index_node *nodes = index->nodes + index->threads[t].nodes.first;
        for (uint32_t i = 1; i < index->threads[t].nodes.count; i++) {
            uint32_t frame = nodes[i].method;
            if (roles[frame] == ROLE_NONE || !nodes[i].parent)
                continue;
            uint32_t caller = nodes[nodes[i].parent].method;
            if (roles[frame] == ROLE_CALLBACK)
                strengthen(&evidence[frame], evidence_from_caller(&frames->items[caller]));
            else
                strengthen(&evidence[caller], EVIDENCE_ENTRY);
        }
    }
    return evidence;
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

// A shrinker's packages ("a.b") may be anyone's, so only an application or activity speaks for
// them.
static bool is_shrunk(struct span prefix)
{
    return package_owner(prefix).length <= 2 && prefix.length <= strlen("ab.cd");
}

static bool vote(struct election *election, struct span prefix, uint64_t score, struct error *err)
{
    uint32_t number = string_set_add(&election->prefixes, prefix, err);
    if (number == NONE)
        return false;
    if (number == election->candidates.count) {
        uint32_t family = string_set_add(&election->owners, package_owner(prefix), err);
        if (family == NONE ||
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

bool infer_app_packages(const struct index *index, struct frames *frames, struct error *err)
{
    CLEANUP(election_deinit) struct election election = {0};
    CLEANUP(free_pointer) enum evidence *evidence = weigh_frames(index, frames, err);
    if (!evidence || !string_set_init(&election.prefixes, err) ||
        !string_set_init(&election.owners, err))
        return false;
    // An application id need not be a package, so it speaks only for code that is under it.
    struct span stated = span_of(index_property(index, "app-package"));
    for (uint32_t i = 0; i < frames->count; i++) {
        if (stated.length && evidence[i] && is_in_package(frames->items[i].name, stated))
            evidence[i] = EVIDENCE_ENTRY;
        if (evidence[i] == EVIDENCE_NONE)
            continue;
        struct span prefix = owner_prefix(frames->items[i].name);
        if (prefix.length && !vote(&election, prefix, evidence[i], err))
            return false;
    }
    return elect(&election, frames, err);
}
