// A profile in numbers, as JSON and for a terminal.
#include "parser/profile/reports.h"
#include "parser/write/text_table.h"

enum { COUNT_WIDTH = 8, POST_STARTUP_WIDTH = 12, CACHES_WIDTH = 13 };

struct counts {
    uint64_t methods;
    uint64_t by_flag[METHOD_FLAG_COUNT];
    uint64_t classes;
    uint64_t classes_not_preloaded;
    uint64_t sites;
    uint64_t by_kind[SITE_KIND_COUNT];
    uint64_t wildcards;
};

static void count_method(struct counts *counts, uint32_t flags)
{
    counts->methods++;
    for (; flags; flags &= flags - 1)
        counts->by_flag[__builtin_ctz(flags)]++;
}

static void count_entry(struct counts *counts, const struct profile_entry *entry)
{
    for (size_t i = 0; i < entry->methods.count; i++)
        count_method(counts, entry->methods.items[i].flags);
    for (size_t i = 0; i < entry->sites.count; i++)
        counts->by_kind[kind_of_site(&entry->sites.items[i])]++;
    counts->sites += entry->sites.count;
    counts->classes += entry->classes.count;
    counts->classes_not_preloaded += entry->classes_not_preloaded.count;
}

static struct counts counts_of_entry(const struct profile_entry *entry)
{
    struct counts counts = {0};
    count_entry(&counts, entry);
    return counts;
}

static struct counts counts_of_file(const struct profile_file *file)
{
    struct counts counts = {0};
    for (size_t i = 0; i < file->binary.entries.count; i++)
        count_entry(&counts, &file->binary.entries.items[i]);
    for (size_t i = 0; i < file->rules.rules.count; i++) {
        const struct rule *rule = &file->rules.rules.items[i];
        if (rule->is_method)
            count_method(&counts, rule->flags);
        counts.classes += !rule->is_method;
        counts.wildcards += rule->has_wildcard;
    }
    return counts;
}

static void put_text_or_null(struct json *json, const char *key, const char *text)
{
    if (text)
        json_put_text(json, key, text);
    else
        json_put_literal(json, key, "null");
}

static void put_checksum(struct json *json, uint32_t checksum)
{
    json_key(json, "checksum");
    write_format(json->out, "\"0x%08x\"", checksum);
}

static void put_counts(struct json *json, const struct counts *counts, unsigned version)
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
    json_put_text(json, "key", entry_key(profile, entry));
    put_text_or_null(json, "annotation", entry_annotation(profile, entry));
    put_checksum(json, entry->checksum);
    json_put_number_or_null(json, "method_ids", entry->method_id_count != NONE,
                            entry->method_id_count);
    json_put_number_or_null(json, "type_ids", entry->type_id_count != NONE, entry->type_id_count);
    struct counts counts = counts_of_entry(entry);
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
    put_text_or_null(&json, "container", container_names[file->container]);
    json_key(&json, "version");
    if (profile->version)
        write_format(out, "\"%03u\"", profile->version);
    else
        write_unescaped(out, "null");
    struct counts total = counts_of_file(file);
    json_open(&json, "total", '{');
    put_counts(&json, &total, profile->version);
    json_put_number(&json, "wildcard_rules", total.wildcards);
    json_close(&json, '}');
    json_open(&json, "dex", '[');
    for (size_t i = 0; i < profile->entries.count; i++)
        put_entry(&json, profile, &profile->entries.items[i]);
    json_close(&json, ']');
    put_code(&json, app);
    struct profile_warnings warnings = warnings_of_file(file);
    json_put_warnings(&json, &warnings);
    json_close(&json, '}');
    write_char(out, '\n');
}

static const char *describe_version(unsigned version)
{
    static const char *const uses[] = {[1] = "Android 7",
                                       [5] = "Android 8.0",
                                       [9] = "Android 8.1",
                                       [10] = "Android 9 to 11, APKs and AABs",
                                       [12] = "boot profile of Android 11",
                                       [15] = "Android 12 and later",
                                       [16] = "boot profile of Android 12 and later"};
    return uses[version];
}

static void write_title(const struct profile_file *file, const struct app *app, struct writer *out)
{
    static const char *const places[CONTAINER_COUNT] = {"", " in a .dm file", " in an APK",
                                                        " in an AAB"};
    unsigned version = file->binary.version;
    if (file->is_text)
        write_unescaped(out, "Text rules");
    else if (version)
        write_format(out, "Profile%s, version %03u (%s)", places[file->container], version,
                     describe_version(version));
    else
        write_format(out, "Empty profile%s", places[file->container]);
    if (app->dexes.count)
        write_format(out, " · %zu DEX %s%s", app->dexes.count,
                     app->dexes.count == 1 ? "file" : "files", app->bundle ? " and a mapping" : "");
    write_char(out, '\n');
}

static void write_count_cells(struct writer *out, const struct counts *counts, bool with_sites)
{
    write_cell(out, COUNT_WIDTH, format_count(counts->methods).text);
    for (size_t i = 0; i < RULE_FLAG_COUNT; i++)
        write_cell(out, 1 << i == METHOD_POST_STARTUP ? POST_STARTUP_WIDTH : COUNT_WIDTH,
                   format_count(counts->by_flag[i]).text);
    write_cell(out, COUNT_WIDTH, format_count(counts->classes).text);
    write_cell(out, CACHES_WIDTH,
               format_count(with_sites ? counts->sites : counts->wildcards).text);
}

// A line of those counts that are not zero, if there is one.
static void write_breakdown(struct writer *out, const char *title, const char *const *names,
                            const uint64_t *counts, size_t count)
{
    bool has_begun = false;
    for (size_t i = 0; i < count; i++) {
        if (counts[i])
            write_format(out, "%s%s %s", has_begun ? ", " : title, names[i],
                         format_count(counts[i]).text);
        has_begun |= counts[i] > 0;
    }
    if (has_begun)
        write_char(out, '\n');
}

void write_summary_text(const struct profile_file *file, const struct app *app, struct writer *out)
{
    const struct profile *profile = &file->binary;
    write_title(file, app, out);
    if (!file->is_text && !profile->entries.count)
        return;
    write_format(out, "\n  %*s  %*s  %*s  %*s  %*s  %*s%s\n", COUNT_WIDTH, "Methods", COUNT_WIDTH,
                 "Hot", COUNT_WIDTH, "Startup", POST_STARTUP_WIDTH, "Post-startup", COUNT_WIDTH,
                 "Classes", CACHES_WIDTH, file->is_text ? "Wildcards" : "Inline caches",
                 file->is_text ? "" : "  Checksum    Key");
    for (size_t i = 0; i < profile->entries.count; i++) {
        const struct profile_entry *entry = &profile->entries.items[i];
        struct counts counts = counts_of_entry(entry);
        write_count_cells(out, &counts, true);
        write_format(out, "  0x%08x  ", entry->checksum);
        write_terminal_text(out, entry_key(profile, entry));
        write_char(out, '\n');
    }
    struct counts total = counts_of_file(file);
    if (profile->entries.count != 1) {
        write_count_cells(out, &total, !file->is_text);
        write_unescaped(out, file->is_text ? "\n" : "  in all\n");
    }
    write_breakdown(out, "\nInline caches: ", site_kind_names, total.by_kind, SITE_KIND_COUNT);
    write_breakdown(out, "\nBoot flags: ", method_flag_names + RULE_FLAG_COUNT,
                    total.by_flag + RULE_FLAG_COUNT, METHOD_FLAG_COUNT - RULE_FLAG_COUNT);
    if (total.classes_not_preloaded)
        write_format(out, "\nClasses not to preload: %s\n",
                     format_count(total.classes_not_preloaded).text);
}
