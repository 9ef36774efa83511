#include "parser/profile/coverage.h"

#include "parser/mapping/excerpt.h"
#include "parser/model/categories.h"
#include "parser/profile/matcher.h"
#include "parser/profile/wildcard.h"
#include "parser/query/methods.h"

const char *const standing_names[STANDING_COUNT] = {"covered", "missing", "framework", "native",
                                                    "unknown"};

// Where a package's name misleads: the platform's under other names, and libraries under its names.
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

// What is known of a descriptor.
enum {
    HAS_CODE = 1,
    IS_NATIVE = 2,
    LISTED_BY_OWN_NAME = 4,
    LISTED_BY_ORIGINAL_NAME = 8,
    IS_DEFINED = HAS_CODE | IS_NATIVE,
};

struct learner {
    struct descriptor_bits *known;
    struct text_buffer buffer;
    uint64_t name_bytes;
};

static bool learn_definitions(struct learner *learner, const struct dex *dex, struct error *err)
{
    CLEANUP(free_pointer) uint8_t *definitions = dex_definitions(dex, err);
    for (uint32_t i = 0; definitions && i < dex->methods.count; i++) {
        struct span text;
        text_clear(&learner->buffer);
        if (definitions[i] != ONLY_REFERRED_TO &&
            (!dex_append_method(dex, i, &learner->buffer, err) ||
             !text_result(&learner->buffer, &text, err) ||
             !admit_name(&learner->name_bytes, text, err) ||
             !descriptor_bits_add(learner->known, text,
                                  definitions[i] == DEFINED ? HAS_CODE : IS_NATIVE, err)))
            return false;
    }
    return definitions != NULL;
}

static bool learn_listed(struct learner *learner, const struct names *names, uint32_t name,
                         struct error *err)
{
    if (!descriptor_bits_add(learner->known, own_name(names, name), LISTED_BY_OWN_NAME, err))
        return false;
    struct descriptor original = split_descriptor(original_name(names, name));
    for (struct span rest = original.name; next_candidate(&original, &rest, &learner->buffer);) {
        struct span candidate;
        if (!text_result(&learner->buffer, &candidate, err) ||
            !descriptor_bits_add(learner->known, candidate, LISTED_BY_ORIGINAL_NAME, err))
            return false;
    }
    return true;
}

static bool learn_binary(struct learner *learner, const struct profile_file *file,
                         const struct app *app, const struct input *mapping, struct error *err)
{
    CLEANUP(listing_deinit) struct listing listing = {0};
    if (!listing_init(&listing, file, app, mapping, err) || !check_named(&listing, err))
        return false;
    for (size_t i = 0; i < listing.items.count; i++)
        if (listing.items.items[i].flags & RULE_FLAGS &&
            !learn_listed(learner, &listing.names, listing.items.items[i].name, err))
            return false;
    return true;
}

bool known_names_init(struct known_names *known, const struct profile_file *file,
                      const struct app *app, const struct input *mapping, struct error *err)
{
    *known = (struct known_names){.has_code = app->dexes.count > 0};
    struct learner learner = {.known = &known->bits};
    bool is_learnt = descriptor_bits_init(&known->bits, err) &&
                     (file->is_text || learn_binary(&learner, file, app, mapping, err));
    for (size_t i = 0; is_learnt && i < app->dexes.count; i++)
        is_learnt = learn_definitions(&learner, &app->dexes.items[i], err);
    text_buffer_deinit(&learner.buffer);
    return is_learnt;
}

void known_names_deinit(struct known_names *known)
{
    descriptor_bits_deinit(&known->bits);
}

struct judge {
    const struct selection *selection;
    bool is_text;
    const struct known_names *known;
    struct matcher matcher;
    struct text_buffer buffer;
    uint32_t *frame_bits; // Of the trace's own names for each frame.
};

static void judge_deinit(struct judge *judge)
{
    matcher_deinit(&judge->matcher);
    text_buffer_deinit(&judge->buffer);
    free(judge->frame_bits);
}

// Lends it until the next.
static bool describe(struct judge *judge, struct symbol symbol, struct span *text_out,
                     struct error *err)
{
    text_clear(&judge->buffer);
    append_descriptor(&judge->buffer, symbol);
    return text_result(&judge->buffer, text_out, err);
}

static bool look_up_own_names(struct judge *judge, struct error *err)
{
    const struct index *index = judge->selection->index;
    const struct frames *frames = &judge->selection->frames;
    judge->frame_bits = allocate(frames->count, sizeof *judge->frame_bits, err);
    for (uint32_t i = 0; judge->frame_bits && i < frames->count; i++) {
        struct symbol own = {index->text + index->methods[i].name,
                             index->text + index->methods[i].signature};
        struct span text;
        if (!describe(judge, own, &text, err))
            return false;
        judge->frame_bits[frame_of_method(frames, i)] |=
            descriptor_bits_get(&judge->known->bits, text);
    }
    return judge->frame_bits != NULL;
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
        return is_in_any(frame->name, platform_packages, COUNT_OF(platform_packages));
    return !is_in_any(frame->name, library_packages, COUNT_OF(library_packages));
}

// Whether a rule could name just this method.
static bool is_nameable(const struct frame *frame, struct span text)
{
    struct descriptor parts = split_descriptor(text);
    return text.length < (*frame->signature ? MAX_DESCRIPTOR_BYTES - RULE_FLAG_COUNT
                                            : MAX_PATTERN_BYTES / 2) &&
           parts.has_signature == (*frame->signature != 0) && !has_wildcard(text) &&
           !descriptor_fault(&parts);
}

static bool judge_frame(struct judge *judge, const struct frame *frame, uint32_t bits,
                        enum standing *standing_out, struct error *err)
{
    struct span text;
    if (!describe(judge, (struct symbol){frame->name, frame->signature}, &text, err))
        return false;
    if (is_native_signature(frame->signature) || (bits & IS_DEFINED) == IS_NATIVE) {
        *standing_out = STANDING_NATIVE;
    } else if (!(bits & IS_DEFINED) && is_of_the_platform(frame)) {
        *standing_out = STANDING_FRAMEWORK;
    } else if (!is_nameable(frame, text)) {
        *standing_out = STANDING_UNKNOWN;
    } else {
        uint32_t found = bits & IS_DEFINED ? bits & LISTED_BY_OWN_NAME
                                           : descriptor_bits_get(&judge->known->bits, text) &
                                                 LISTED_BY_ORIGINAL_NAME;
        if (judge->is_text && !matcher_match(&judge->matcher, text, &found, err))
            return false;
        *standing_out = found & ~(uint32_t)RULE_MATCHES ? STANDING_COVERED : STANDING_MISSING;
    }
    return true;
}

static void tally_add(struct tally *tally, const struct ran_method *method)
{
    tally->methods++;
    tally->self_ns += method->self_ns;
}

static bool judge_methods(struct coverage *coverage, struct judge *judge, struct error *err)
{
    const struct selection *selection = coverage->selection;
    struct query all_rows = {.order = ORDER_SELF};
    struct selection uncut = *selection;
    uncut.query = &all_rows;
    CLEANUP(method_table_deinit) struct method_table table = {0};
    if (!method_table_init(&table, &uncut, &coverage->tree, err))
        return false;
    for (const struct method_row *row = table.rows; row < table.rows + table.count; row++) {
        uint32_t bits = judge->frame_bits[row->frame - selection->frames.items];
        struct ran_method method = {.frame = row->frame,
                                    .self_ns = on_clock(selection->clock, row->self),
                                    .total_ns = on_clock(selection->clock, row->total)};
        if (!judge_frame(judge, row->frame, bits, &method.standing, err))
            return false;
        tally_add(&coverage->tallies[method.standing], &method);
        if (method.standing > STANDING_MISSING)
            continue;
        coverage->foreign_count += judge->known->has_code && !(bits & IS_DEFINED);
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
    if (!string_set_init(names, err))
        return false;
    for (size_t i = 0; i < coverage->methods.count; i++) {
        const struct ran_method *method = &coverage->methods.items[i];
        uint32_t number = string_set_add(names, package_of(method->frame->name), err);
        if (number == NONE || (number == coverage->packages.count &&
                               !array_push(&coverage->packages, err, (struct package_coverage){0})))
            return false;
        struct package_coverage *package = &coverage->packages.items[number];
        tally_add(method->standing == STANDING_COVERED ? &package->covered : &package->missing,
                  method);
    }
    for (uint32_t i = 0; i < coverage->packages.count; i++)
        coverage->packages.items[i].name = string_set_at(names, i).start;
    if (coverage->packages.count)
        qsort(coverage->packages.items, coverage->packages.count, sizeof *coverage->packages.items,
              compare_packages);
    return true;
}

bool coverage_init(struct coverage *coverage, const struct selection *selection,
                   const struct profile_file *file, const struct known_names *known,
                   struct error *err)
{
    *coverage = (struct coverage){.selection = selection, .file = file};
    CLEANUP(judge_deinit)
    struct judge judge = {.selection = selection, .is_text = file->is_text, .known = known};
    if (file->is_text && !matcher_init(&judge.matcher, &file->rules, err))
        return false;
    return look_up_own_names(&judge, err) && tree_init(&coverage->tree, selection, err) &&
           judge_methods(coverage, &judge, err) && sum_packages(coverage, err);
}

void coverage_deinit(struct coverage *coverage)
{
    tree_deinit(&coverage->tree);
    free(coverage->methods.items);
    free(coverage->packages.items);
    string_set_deinit(&coverage->package_names);
}
