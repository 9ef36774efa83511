// The counts of a compilation profile, for a terminal.
#include "parser/profile/counts.h"
#include "parser/write/profile_reports.h"
#include "parser/write/text_table.h"

enum { COUNT_WIDTH = 8, POST_STARTUP_WIDTH = 12, CACHES_WIDTH = 13 };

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

static void write_count_cells(struct writer *out, const struct profile_counts *counts,
                              bool with_sites)
{
    write_cell(out, COUNT_WIDTH, format_count(counts->methods).text);
    for (size_t i = 0; i < RULE_FLAG_COUNT; i++)
        write_cell(out, 1 << i == METHOD_POST_STARTUP ? POST_STARTUP_WIDTH : COUNT_WIDTH,
                   format_count(counts->by_flag[i]).text);
    write_cell(out, COUNT_WIDTH, format_count(counts->classes).text);
    write_cell(out, CACHES_WIDTH,
               format_count(with_sites ? counts->sites : counts->wildcards).text);
}

// Writes the nonzero counts on one line, or nothing if all are zero.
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
        struct profile_counts counts = profile_counts_of_entry(entry);
        write_count_cells(out, &counts, true);
        write_format(out, "  0x%08x  ", entry->checksum);
        write_terminal_text(out, profile_entry_key(profile, entry));
        write_char(out, '\n');
    }
    struct profile_counts total = profile_counts_of_file(file);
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
