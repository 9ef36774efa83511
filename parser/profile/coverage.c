#include "parser/profile/coverage.h"

#include "parser/base/cancel.h"
#include "parser/base/search.h"
#include "parser/model/categories.h"
#include "parser/model/java_names.h"
#include "parser/profile/wildcard.h"
#include "parser/query/methods.h"
#include "parser/query/shrunk_names.h"

const char *const coverage_status_names[COVERAGE_STATUS_COUNT] = {"covered", "missing", "framework",
                                                                  "native", "unknown"};

// Exceptions to the categories: platform packages outside android.* and java.*, and then libraries
// whose packages look like the platform's.
static const char *const platform_packages[] = {"org.json",
                                                "org.xml.sax",
                                                "org.xmlpull.v1",
                                                "org.w3c.dom",
                                                "org.kxml2",
                                                "org.ccil.cowan.tagsoup",
                                                "org.apache.harmony",
                                                "com.google.android.collect",
                                                "com.google.android.gles_jni"};
static const char *const library_packages[] = {
    "com.android.billingclient", "com.android.installreferrer", "com.android.volley",
    "com.android.tools.r8",      "android.databinding",         "javax.inject"};

// The bits that `known_names` keeps for a descriptor.
enum {
    HAS_CODE = 1,
    IS_NATIVE = 2,
    LISTED_BY_OWN_NAME = 4,
    LISTED_BY_ORIGINAL_NAME = 8,
    IS_DEFINED = HAS_CODE | IS_NATIVE,
};

struct collector {
    struct descriptor_bits *known;
    struct text_buffer buffer;
    uint64_t name_bytes;
};

static bool collect_definitions(struct collector *collector, const struct dex *dex,
                                struct error *err)
{
    CLEANUP(free_pointer) uint8_t *definitions = dex_definitions(dex, err);
    for (uint32_t i = 0; definitions && i < dex->methods.count; i++) {
        struct span text;
        text_clear(&collector->buffer);
        if (definitions[i] != ONLY_REFERRED_TO &&
            (!dex_append_method(dex, i, &collector->buffer, err) ||
             !text_result(&collector->buffer, &text, err) ||
             !names_check_size(&collector->name_bytes, text, err) ||
             !descriptor_bits_add(collector->known, text,
                                  definitions[i] == DEFINED ? HAS_CODE : IS_NATIVE, err)))
            return false;
    }
    return definitions != NULL;
}

static bool collect_listed(struct collector *collector, const struct names *names, uint32_t name,
                           struct error *err)
{
    if (!descriptor_bits_add(collector->known, names_dex_name(names, name), LISTED_BY_OWN_NAME,
                             err))
        return false;
    struct descriptor original = descriptor_split(names_original_name(names, name));
    for (struct span rest = original.name;
         descriptor_next_candidate(&original, &rest, &collector->buffer);) {
        struct span candidate;
        if (!text_result(&collector->buffer, &candidate, err) ||
            !descriptor_bits_add(collector->known, candidate, LISTED_BY_ORIGINAL_NAME, err))
            return false;
    }
    return true;
}

static bool collect_binary(struct collector *collector, const struct profile_file *file,
                           const struct app *app, const struct input *mapping, struct error *err)
{
    CLEANUP(listing_deinit) struct listing listing = {0};
    if (!listing_init(&listing, file, app, mapping, err) || !listing_check_named(&listing, err))
        return false;
    for (size_t i = 0; i < listing.items.count; i++)
        if (listing.items.items[i].flags & RULE_FLAGS &&
            !collect_listed(collector, &listing.names, listing.items.items[i].name, err))
            return false;
    return true;
}

bool known_names_init(struct known_names *known, const struct profile_file *file,
                      const struct app *app, const struct input *mapping, struct error *err)
{
    *known = (struct known_names){.has_code = app->dexes.count > 0, .has_mapping = mapping != NULL};
    struct collector collector = {.known = &known->bits};
    bool is_done = file->is_text || collect_binary(&collector, file, app, mapping, err);
    for (size_t i = 0; is_done && i < app->dexes.count; i++)
        is_done = collect_definitions(&collector, &app->dexes.items[i], err);
    text_buffer_deinit(&collector.buffer);
    return is_done;
}

void known_names_deinit(struct known_names *known)
{
    descriptor_bits_deinit(&known->bits);
}

struct classifier {
    const struct selection *selection;
    bool is_text;
    const struct known_names *known;
    struct matcher matcher;
    struct text_buffer buffer;
    uint32_t *frame_bits; // For each frame, the known bits of its unmapped names.
};

static void classifier_deinit(struct classifier *classifier)
{
    matcher_deinit(&classifier->matcher);
    text_buffer_deinit(&classifier->buffer);
    free(classifier->frame_bits);
}

// Formats the symbol as a descriptor, which is valid until the next call.
static bool describe(struct classifier *classifier, struct symbol symbol, struct span *text_out,
                     struct error *err)
{
    text_clear(&classifier->buffer);
    descriptor_append(&classifier->buffer, symbol);
    return text_result(&classifier->buffer, text_out, err);
}

static bool look_up_own_names(struct classifier *classifier, struct error *err)
{
    const struct index *index = classifier->selection->index;
    const struct frames *frames = &classifier->selection->frames;
    classifier->frame_bits = allocate(frames->count, sizeof *classifier->frame_bits, err);
    for (uint32_t i = 0; classifier->frame_bits && i < frames->count; i++) {
        struct symbol own = {index->text + index->methods[i].name,
                             index->text + index->methods[i].signature, NULL};
        struct span text;
        if (!cancel_check_step(i, err) || !describe(classifier, own, &text, err))
            return false;
        classifier->frame_bits[frame_of_method(frames, i)] |=
            descriptor_bits_get(&classifier->known->bits, text);
    }
    return classifier->frame_bits != NULL;
}

static bool is_in_any(const char *name, const char *const *packages, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_in_package(name, span_of(packages[i])))
            return true;
    return false;
}

static bool is_of_the_platform(const struct frame *frame)
{
    if (frame->category == CATEGORY_APP || frame->category == CATEGORY_ANDROIDX ||
        frame->category == CATEGORY_KOTLIN)
        return false;
    if (frame->category == CATEGORY_OTHER)
        return is_in_any(frame_plain_name(frame), platform_packages, COUNT_OF(platform_packages));
    return !is_in_any(frame_plain_name(frame), library_packages, COUNT_OF(library_packages));
}

// Whether a rule could name just this method.
static bool is_nameable(const struct frame *frame, struct span text)
{
    struct descriptor parts = descriptor_split(text);
    return text.length < (*frame->signature ? MAX_DESCRIPTOR_BYTES - RULE_FLAG_COUNT
                                            : MAX_PATTERN_BYTES / 2) &&
           parts.has_signature == (*frame->signature != 0) && !has_wildcard(text) &&
           !descriptor_error(&parts);
}

static bool classify_frame(struct classifier *classifier, const struct frame *frame, uint32_t bits,
                           enum coverage_status *status_out, struct error *err)
{
    struct span text;
    if (!describe(classifier, (struct symbol){frame_plain_name(frame), frame->signature, NULL},
                  &text, err))
        return false;
    if (is_native_signature(frame->signature) || (bits & IS_DEFINED) == IS_NATIVE) {
        *status_out = COVERAGE_NATIVE;
    } else if (!(bits & IS_DEFINED) && is_of_the_platform(frame)) {
        *status_out = COVERAGE_FRAMEWORK;
    } else if (!is_nameable(frame, text)) {
        *status_out = COVERAGE_UNKNOWN;
    } else {
        uint32_t found = bits & IS_DEFINED ? bits & LISTED_BY_OWN_NAME
                                           : descriptor_bits_get(&classifier->known->bits, text) &
                                                 LISTED_BY_ORIGINAL_NAME;
        if (classifier->is_text && !matcher_match(&classifier->matcher, text, &found, err))
            return false;
        *status_out = found & ~(uint32_t)RULE_MATCHES ? COVERAGE_COVERED : COVERAGE_MISSING;
    }
    return true;
}

static void add_to_total(struct coverage_total *total, const struct executed_method *method)
{
    total->methods++;
    total->self_ns += method->self_ns;
}

static bool classify_methods(struct coverage *coverage, struct classifier *classifier,
                             struct error *err)
{
    const struct selection *selection = coverage->selection;
    struct query all_rows = {.order = ORDER_SELF};
    CLEANUP(method_table_deinit) struct method_table table = {0};
    if (!method_table_init(&table, &coverage->tree, &all_rows, err))
        return false;
    for (const struct method_row *row = table.rows; row < table.rows + table.count; row++) {
        uint32_t bits = classifier->frame_bits[row->frame - selection->frames.items];
        struct executed_method method = {.frame = row->frame,
                                         .self_ns = times_on_clock(selection->clock, row->self),
                                         .total_ns = times_on_clock(selection->clock, row->total)};
        if (!cancel_check(err) ||
            !classify_frame(classifier, row->frame, bits, &method.status, err))
            return false;
        add_to_total(&coverage->totals[method.status], &method);
        if (method.status > COVERAGE_MISSING)
            continue;
        coverage->foreign_count += classifier->known->has_code && !(bits & IS_DEFINED);
        if (!array_push(&coverage->methods, err, method))
            return false;
    }
    return true;
}

static struct span package_of(const char *method)
{
    struct span owner = class_of_method(method);
    const char *dot = memrchr(owner.start, '.', owner.length);
    return (struct span){method, dot ? (size_t)(dot - method) : 0};
}

static int compare_packages(const void *left, const void *right)
{
    const struct package_coverage *a = left;
    const struct package_coverage *b = right;
    int order = compare_u64(b->missing.self_ns, a->missing.self_ns);
    order = order ? order : compare_u64(b->missing.methods, a->missing.methods);
    order = order ? order : compare_u64(b->covered.self_ns, a->covered.self_ns);
    return order ? order : strcmp(a->name, b->name);
}

static bool sum_packages(struct coverage *coverage, struct error *err)
{
    struct string_set *names = &coverage->package_names;
    for (size_t i = 0; i < coverage->methods.count; i++) {
        if (!cancel_check_step(i, err))
            return false;
        const struct executed_method *method = &coverage->methods.items[i];
        uint32_t number = string_set_add(names, package_of(frame_plain_name(method->frame)), err);
        if (number == NO_INDEX ||
            (number == coverage->packages.count &&
             !array_push(&coverage->packages, err, (struct package_coverage){0})))
            return false;
        struct package_coverage *package = &coverage->packages.items[number];
        add_to_total(method->status == COVERAGE_COVERED ? &package->covered : &package->missing,
                     method);
    }
    for (uint32_t i = 0; i < coverage->packages.count; i++)
        coverage->packages.items[i].name = string_set_at(names, i).start;
    array_sort(&coverage->packages, compare_packages);
    return true;
}

// If a mapping resolves most methods, its names are the original ones, even if they are short.
static bool has_shrunk_names(const struct selection *selection)
{
    const struct renaming *renaming = selection->query->renaming;
    bool is_restored = renaming && renaming->counts.resolved * 2 >= renaming->counts.methods;
    return !is_restored && frames_look_shrunk(&selection->frames);
}

bool coverage_check_names(const struct coverage *coverage, struct error *err)
{
    return !coverage->lacks_mapping ||
           error_set(err, ERROR_NO_MATCH, "needs_mapping", NEEDS_MAPPING);
}

bool coverage_init(struct coverage *coverage, const struct selection *selection,
                   const struct profile_file *file, const struct known_names *known,
                   struct error *err)
{
    *coverage = (struct coverage){.selection = selection, .file = file};
    // For the viewer's colours the profile's mapping is not applied, but exported rules will use
    // it.
    bool is_mapping_unused = known->has_mapping && !selection->query->renaming && !file->is_text;
    coverage->lacks_mapping = !is_mapping_unused && has_shrunk_names(selection);
    CLEANUP(classifier_deinit)
    struct classifier classifier = {
        .selection = selection, .is_text = file->is_text, .known = known};
    if (file->is_text && (!coverage_check_names(coverage, err) ||
                          !matcher_init(&classifier.matcher, &file->rules, err)))
        return false;
    return look_up_own_names(&classifier, err) && tree_init(&coverage->tree, selection, err) &&
           classify_methods(coverage, &classifier, err) && sum_packages(coverage, err);
}

void coverage_deinit(struct coverage *coverage)
{
    tree_deinit(&coverage->tree);
    free(coverage->methods.items);
    free(coverage->packages.items);
    string_set_deinit(&coverage->package_names);
}
