// A compilation profile as JSON: its counts, or every item.
#include "parser/profile/counts.h"
#include "parser/write/profile_reports.h"

void json_put_profile_warnings(struct json *json, struct warning_list warnings)
{
    json_open(json, "warnings", '[');
    for (size_t i = 0; i < warnings.count; i++)
        json_put_warning(json, warnings.items[i].code, warnings.items[i].count,
                         warnings.items[i].message);
    json_close(json, ']');
}

static void put_checksum(struct json *json, uint32_t checksum)
{
    json_key(json, "checksum");
    write_format(json->out, "\"0x%08x\"", checksum);
}

static void put_counts(struct json *json, const struct profile_counts *counts, unsigned version)
{
    json_put_number(json, "methods", counts->methods);
    for (size_t i = 0; i < RULE_FLAG_COUNT; i++)
        json_put_number(json, method_flag_names[i], counts->by_flag[i]);
    if (is_boot_version(version)) {
        json_open(json, "boot_flags", '{');
        for (size_t i = RULE_FLAG_COUNT; i < METHOD_FLAG_COUNT; i++)
            json_put_number(json, method_flag_names[i], counts->by_flag[i]);
        json_close(json, '}');
    }
    json_put_number(json, "classes", counts->classes);
    json_put_number(json, "classes_not_preloaded", counts->classes_not_preloaded);
    json_put_number(json, "inline_caches", counts->sites);
    json_open(json, "inline_cache_kinds", '{');
    for (size_t i = 0; i < SITE_KIND_COUNT; i++)
        json_put_number(json, site_kind_names[i], counts->by_kind[i]);
    json_close(json, '}');
}

static void put_entry(struct json *json, const struct profile *profile,
                      const struct profile_entry *entry)
{
    json_open(json, NULL, '{');
    json_put_text(json, "key", profile_entry_key(profile, entry));
    json_put_text(json, "annotation", profile_entry_annotation(profile, entry));
    put_checksum(json, entry->checksum);
    json_put_number_or_null(json, "method_ids", entry->method_id_count != NO_INDEX,
                            entry->method_id_count);
    json_put_number_or_null(json, "type_ids", entry->type_id_count != NO_INDEX,
                            entry->type_id_count);
    struct profile_counts counts = profile_counts_of_entry(entry);
    put_counts(json, &counts, profile->version);
    json_close(json, '}');
}

static void put_code(struct json *json, const struct app *app)
{
    json_open(json, "code", '[');
    for (size_t i = 0; i < app->dexes.count; i++) {
        json_open(json, NULL, '{');
        json_put_text(json, "name", app->dexes.items[i].name);
        put_checksum(json, app->dexes.items[i].checksum);
        json_put_number(json, "method_ids", app->dexes.items[i].methods.count);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_put_flag(json, "has_mapping", app->bundle != NULL);
}

void write_summary_json(const struct profile_file *file, const struct app *app, struct writer *out)
{
    const struct profile *profile = &file->binary;
    struct json json = {.out = out};
    json_open(&json, NULL, '{');
    json_put_text(&json, "kind", "profile");
    json_put_text(&json, "format", file->is_text ? "text" : "binary");
    json_put_text(&json, "container", container_names[file->container]);
    json_key(&json, "version");
    if (profile->version)
        write_format(out, "\"%03u\"", profile->version);
    else
        write_unescaped(out, "null");
    struct profile_counts total = profile_counts_of_file(file);
    json_open(&json, "total", '{');
    put_counts(&json, &total, profile->version);
    json_put_number(&json, "wildcard_rules", total.wildcards);
    json_close(&json, '}');
    json_open(&json, "dex", '[');
    for (size_t i = 0; i < profile->entries.count; i++)
        put_entry(&json, profile, &profile->entries.items[i]);
    json_close(&json, ']');
    put_code(&json, app);
    json_put_profile_warnings(&json, profile_file_warnings(file));
    write_unescaped(out, "}\n");
}

static void put_place(struct json *json, const struct names *names, struct listed item)
{
    const char *name = item.name == NO_INDEX ? NULL : names_original_name(names, item.name).start;
    json_put_text(json, "name", name);
    if (name && name != names_dex_name(names, item.name).start)
        json_put_text(json, "dex_name", names_dex_name(names, item.name).start);
    json_put_number_or_null(json, "dex", item.entry != NO_INDEX, item.entry);
    json_put_number_or_null(json, "index", item.index != NO_INDEX, item.index);
}

static void put_site(struct json *json, const struct names *names, const struct listed_site *listed)
{
    const struct call_site *site = listed->site;
    json_open(json, NULL, '{');
    json_put_number(json, "dex_pc", site->dex_pc);
    json_put_text(json, "kind", site_kind_names[call_site_kind(site)]);
    json_open(json, "receivers", '[');
    for (size_t i = 0; i < site->receiver_count; i++) {
        json_open(json, NULL, '{');
        put_place(json, names,
                  (struct listed){.name = listed->receiver_names[i],
                                  .entry = site->receivers[i].entry,
                                  .index = site->receivers[i].type});
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

static void put_items(struct json *json, const struct listing *listing, bool are_methods)
{
    json_open(json, are_methods ? "methods" : "classes", '[');
    for (size_t i = 0, site = 0; i < listing->items.count && !writer_failed(json->out); i++) {
        struct listed item = listing->items.items[i];
        if (item.is_method != are_methods)
            continue;
        json_open(json, NULL, '{');
        put_place(json, &listing->names, item);
        if (are_methods)
            json_put_number(json, "flags", item.flags);
        if (site < listing->sites.count && listing->sites.items[site].method == i) {
            json_open(json, "inline_caches", '[');
            while (site < listing->sites.count && listing->sites.items[site].method == i)
                put_site(json, &listing->names, &listing->sites.items[site++]);
            json_close(json, ']');
        }
        json_close(json, '}');
    }
    json_close(json, ']');
}

void write_listing_json(const struct listing *listing, struct writer *out)
{
    struct json json = {.out = out};
    json_open(&json, NULL, '{');
    json_put_flag(&json, "named", listing->is_named);
    json_put_texts(&json, "flag_names", method_flag_names, METHOD_FLAG_COUNT);
    put_items(&json, listing, true);
    put_items(&json, listing, false);
    json_put_profile_warnings(&json, listing_warnings(listing));
    write_unescaped(out, "}\n");
}
