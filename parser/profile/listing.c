#include "parser/profile/listing.h"

#include "parser/profile/matcher.h"

struct lister {
    struct listing *listing;
    const struct profile *profile;
    const struct dex **dexes; // By entry; all NULL without code.
    struct text_buffer buffer;
    struct error *err;
};

static void lister_deinit(struct lister *lister)
{
    free(lister->dexes);
    text_buffer_deinit(&lister->buffer);
}

static bool take_name(struct lister *lister, uint32_t *name_out)
{
    return names_take(&lister->listing->names, &lister->buffer, name_out, lister->err);
}

static bool add_item(struct lister *lister, struct listed item)
{
    return profile_check_item_count(lister->listing->items.count + 1, lister->err) &&
           array_push(&lister->listing->items, lister->err, item);
}

static bool name_method(struct lister *lister, const struct dex *dex, uint32_t method,
                        uint32_t *name_out)
{
    *name_out = NO_INDEX;
    return !dex || (dex_append_method(dex, method, &lister->buffer, lister->err) &&
                    take_name(lister, name_out));
}

static bool name_class_def(struct lister *lister, const struct dex *dex, uint32_t index,
                           uint32_t *name_out)
{
    return dex_append_class_def(dex, index, &lister->buffer, lister->err) &&
           take_name(lister, name_out);
}

static bool name_type(struct lister *lister, uint32_t entry, uint32_t type, uint32_t *name_out)
{
    const struct profile *profile = lister->profile;
    const struct dex *dex = lister->dexes[entry];
    uint32_t type_id_count = profile->entries.items[entry].type_id_count;
    *name_out = NO_INDEX;
    if (type >= type_id_count) {
        text_append(
            &lister->buffer,
            string_set_at(&profile->text, profile->extra_descriptors.items[type - type_id_count]));
        return take_name(lister, name_out);
    }
    if (dex && profile->version == 1)
        return name_class_def(lister, dex, type, name_out);
    return !dex || (dex_append_type(dex, type, &lister->buffer, lister->err) &&
                    take_name(lister, name_out));
}

// Adds an inline cache to the method that was listed last.
static bool list_site(struct lister *lister, const struct call_site *site)
{
    struct listed_site listed = {.method = (uint32_t)lister->listing->items.count - 1,
                                 .site = site};
    for (size_t i = 0; i < site->receiver_count; i++)
        if (!name_type(lister, site->receivers[i].entry, site->receivers[i].type,
                       &listed.receiver_names[i]))
            return false;
    return array_push(&lister->listing->sites, lister->err, listed);
}

static bool list_entry(struct lister *lister, uint32_t number)
{
    const struct profile_entry *entry = &lister->profile->entries.items[number];
    for (size_t i = 0, site = 0; i < entry->methods.count; i++) {
        struct profile_method method = entry->methods.items[i];
        struct listed item = {
            .entry = number, .index = method.index, .flags = method.flags, .is_method = true};
        if (!name_method(lister, lister->dexes[number], method.index, &item.name) ||
            !add_item(lister, item))
            return false;
        for (; site < entry->sites.count && entry->sites.items[site].method == method.index; site++)
            if (!list_site(lister, &entry->sites.items[site]))
                return false;
    }
    for (size_t i = 0; i < entry->classes.count; i++) {
        struct listed item = {.entry = number, .index = entry->classes.items[i]};
        if (!name_type(lister, number, item.index, &item.name) || !add_item(lister, item))
            return false;
    }
    return true;
}

static bool list_binary(struct lister *lister, const struct app *app)
{
    const struct profile *profile = lister->profile;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers.
    lister->dexes = allocate(profile->entries.count, sizeof *lister->dexes, lister->err);
    if (!lister->dexes)
        return false;
    for (size_t i = 0; i < profile->entries.count && app->dexes.count; i++)
        if (!(lister->dexes[i] =
                  app_find_dex(app, profile, &profile->entries.items[i], lister->err)))
            return false;
    for (uint32_t i = 0; i < profile->entries.count; i++)
        if (!list_entry(lister, i))
            return false;
    return true;
}

static bool list_rules(struct lister *lister, const struct rule_set *set)
{
    for (size_t i = 0; i < set->rules.count; i++) {
        const struct text_rule *rule = &set->rules.items[i];
        struct listed item = {.entry = NO_INDEX,
                              .index = NO_INDEX,
                              .flags = rule->flags,
                              .is_method = rule->is_method};
        text_append(&lister->buffer, string_set_at(&set->text, rule->text));
        if (!take_name(lister, &item.name) || !add_item(lister, item))
            return false;
    }
    return true;
}

// Lists what a Gradle build matches rules against: every method id, and every defined class.
static bool list_code(struct lister *lister, const struct dex *dex)
{
    struct listed item = {.entry = NO_INDEX, .index = NO_INDEX, .is_method = true};
    for (uint32_t i = 0; i < dex->methods.count; i++)
        if (!name_method(lister, dex, i, &item.name) || !add_item(lister, item))
            return false;
    item.is_method = false;
    for (uint32_t i = 0; i < dex->class_defs.count; i++)
        if (!name_class_def(lister, dex, i, &item.name) || !add_item(lister, item))
            return false;
    return true;
}

static bool keep_matches(struct listing *listing, struct error *err)
{
    CLEANUP(matcher_deinit) struct matcher matcher = {0};
    CLEANUP(free_pointer)
    bool *was_tried = allocate(listing->names.text.starts.count, sizeof *was_tried, err);
    if (!was_tried || !matcher_init(&matcher, &listing->file->rules, err))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < listing->items.count; i++) {
        struct listed item = listing->items.items[i];
        uint32_t bits = 0;
        if (!was_tried[item.name] &&
            !matcher_match(&matcher, names_original_name(&listing->names, item.name), &bits, err))
            return false;
        was_tried[item.name] = true;
        item.flags = bits & RULE_FLAGS;
        if (item.is_method ? item.flags : bits)
            listing->items.items[kept++] = item;
    }
    listing->items.count = kept;
    return true;
}

bool listing_init(struct listing *listing, const struct profile_file *file, const struct app *app,
                  const struct input *mapping, struct error *err)
{
    bool has_code = app->dexes.count > 0;
    *listing = (struct listing){.file = file, .is_named = has_code || !file->binary.entries.count};
    CLEANUP(lister_deinit)
    struct lister lister = {.listing = listing, .profile = &file->binary, .err = err};
    if (file->is_text && !has_code)
        return list_rules(&lister, &file->rules);
    if (!file->is_text && !list_binary(&lister, app))
        return false;
    for (size_t i = 0; file->is_text && i < app->dexes.count; i++)
        if (!list_code(&lister, &app->dexes.items[i]))
            return false;
    listing->has_bad_mapping = mapping && !names_apply_mapping(&listing->names, *mapping, err);
    return !listing->has_bad_mapping && (!file->is_text || keep_matches(listing, err));
}

void listing_deinit(struct listing *listing)
{
    names_deinit(&listing->names);
    free(listing->items.items);
    free(listing->sites.items);
}

bool listing_check_named(const struct listing *listing, struct error *err)
{
    return listing->is_named ||
           error_set(err, ERROR_NO_MATCH, "needs_app",
                     "A binary profile holds indexes, not names. It needs the APK or AAB that it "
                     "was made for, which a server uses once it has been uploaded too.");
}
