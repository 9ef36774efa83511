#include "parser/query/frames.h"

#include "parser/base/cancel.h"
#include "parser/base/table.h"
#include "parser/index/system.h"
#include "parser/mapping/section_renaming.h"
#include "parser/model/categories.h"
#include "parser/model/java_names.h"
#include "parser/query/app_packages.h"
#include "parser/query/sampled_names.h"
#include "parser/query/search.h"

#include <xxhash.h>

// Keys stay exact as JavaScript numbers, and short in a link.
enum { KEY_BITS = 44 };

static bool take_named_packages(struct frames *frames, const struct query *query, struct error *err)
{
    for (size_t i = 0; i < query->apps.count; i++) {
        for (struct span rest = span_of(query->apps.items[i]); rest.length;) {
            struct span package = app_package_next(&rest);
            if (package.length && !array_push(&frames->app_packages, err, package))
                return false;
        }
    }
    return true;
}

static bool is_in_app(const struct frames *frames, const char *name)
{
    for (size_t i = 0; i < frames->app_packages.count; i++)
        if (is_in_package(name, frames->app_packages.items[i]))
            return true;
    return false;
}

static struct symbol symbol_of(const struct index *index, uint32_t method)
{
    const char *source_file = index->text + index->methods[method].source_file;
    return (struct symbol){index->text + index->methods[method].name,
                           index->text + index->methods[method].signature,
                           is_source_file_name(span_of(source_file)) ? source_file : NULL};
}

struct renaming *index_rename_from(const struct index *index, struct mapping_source mapping,
                                   struct error *err)
{
    uint32_t count = index->counts[SECTION_METHODS];
    CLEANUP(free_pointer) struct symbol *symbols = allocate(count, sizeof *symbols, err);
    if (!symbols)
        return NULL;
    const struct index *samples = index_with_source(index, SOURCE_SAMPLES);
    CLEANUP(sampled_names_deinit) struct sampled_names names = {0};
    for (uint32_t i = 0; i < count; i++) {
        symbols[i] = symbol_of(index, i);
        if (samples && index_has_trait(samples, TRAIT_SYMBOL_NAMES) &&
            !sampled_names_unmark(&names, &symbols[i].name, err))
            return NULL;
    }
    const struct index *sections = index_with_source(index, SOURCE_SECTIONS);
    if (!sections)
        return renaming_create_from(mapping, symbols, count, err);
    CLEANUP(free_pointer) bool *is_section = index_methods_in_source(sections, err);
    return is_section ? renaming_create_with_sections(mapping, symbols, is_section, count, err)
                      : NULL;
}

struct renaming *index_rename_methods(const struct index *index, struct input mapping,
                                      uint64_t max_unpacked_bytes, struct error *err)
{
    return index_rename_from(index, (struct mapping_source){mapping, max_unpacked_bytes, NULL},
                             err);
}

static bool name_frames(struct frames *frames, const struct index *index,
                        const struct renaming *renaming, struct error *err)
{
    if (index_has_trait(index, TRAIT_SYMBOL_NAMES) &&
        !(frames->sampled_names = allocate(1, sizeof *frames->sampled_names, err)))
        return false;
    struct sampled_names *sampled = frames->sampled_names;
    for (uint32_t i = 0; i < frames->count; i++) {
        if (!cancel_check_step(i, err))
            return false;
        struct symbol symbol = renaming ? renaming->symbols[i] : symbol_of(index, i);
        if (sampled && !sampled_names_unmark(sampled, &symbol.name, err))
            return false;
        frames->items[i] =
            (struct frame){.name = symbol.name,
                           .signature = symbol.signature,
                           .source_file = symbol.source_file,
                           .category = index->source == SOURCE_SECTIONS
                                           ? category_of_section(symbol.name)
                                           : category_without_app(symbol.name, symbol.signature)};
    }
    return !sampled || sampled_names_apply(sampled, index, frames, err);
}

bool frames_init(struct frames *frames, const struct index *index, const struct query *query,
                 struct error *err)
{
    *frames = (struct frames){.count = index->counts[SECTION_METHODS],
                              .same_as = query->renaming ? query->renaming->same_as : NULL};
    frames->items = allocate(frames->count, sizeof *frames->items, err);
    if (!frames->items || !take_named_packages(frames, query, err) ||
        !name_frames(frames, index, query->renaming, err))
        return false;

    // Packages that the user names come before the platform's: the app may be com.android.settings.
    bool is_named = frames->app_packages.count > 0;
    if (!is_named && !frames_infer_app_packages(index, frames, err))
        return false;
    for (uint32_t i = 0; i < frames->count; i++) {
        if (!cancel_check_step(i, err))
            return false;
        struct frame *frame = &frames->items[i];
        if ((is_named || frame->category == CATEGORY_OTHER) &&
            is_in_app(frames, frame_plain_name(frame)))
            frame->category = CATEGORY_APP;
    }
    return !query->search ||
           frames_mark_matches(frames, query->search, query->search_step_limit, err);
}

void frames_deinit(struct frames *frames)
{
    if (frames->sampled_names)
        sampled_names_deinit(frames->sampled_names);
    free(frames->sampled_names);
    free(frames->items);
    free(frames->app_packages.items);
}

bool frame_is_named(const char *method, const struct frame *frame)
{
    size_t length = strlen(frame->name);
    return (strncmp(method, frame->name, length) == 0 &&
            (!method[length] || strcmp(method + length, frame->signature) == 0)) ||
           (frame->unmarked_name && strcmp(method, frame->unmarked_name) == 0);
}

bool *frames_named(const struct frames *frames, const char *method, struct error *err)
{
    bool *is_named = allocate(frames->count, sizeof *is_named, err);
    for (uint32_t i = 0; is_named && i < frames->count; i++)
        is_named[i] = frame_is_named(method, &frames->items[i]);
    return is_named;
}

uint64_t frame_hash(const struct frame *frame)
{
    uint64_t name_hash = XXH3_64bits(frame->name, strlen(frame->name));
    return XXH3_64bits_withSeed(frame->signature, strlen(frame->signature), name_hash);
}

uint64_t path_key(uint64_t parent_key, uint64_t hash)
{
    uint64_t mixed = multiply_and_fold(parent_key ^ hash, UINT64_C(0x9e3779b97f4a7c15));
    return max_u64(multiply_and_fold(mixed, hash | 1) >> (64 - KEY_BITS), 1);
}

int frame_compare(const struct frame *a, const struct frame *b)
{
    int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->signature, b->signature);
}
