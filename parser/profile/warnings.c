#include "parser/profile/warnings.h"

#include "parser/base/units.h"

struct warning_list profile_file_warnings(const struct profile_file *file)
{
    struct warning_list warnings = {0};
    if (file->lacks_profile)
        warning_list_add(&warnings, "no_profile", 1,
                         "This file holds no compilation profile, so it counts as an empty one.");
    else if (!file->rules.rules.count && !file->binary.entries.count)
        warning_list_add(&warnings, "empty_profile", 1, "The profile is empty.");
    if (file->rules.art_only_count)
        warning_list_add(
            &warnings, "art_only_rules", file->rules.art_only_count,
            "A Gradle build would skip or refuse %s of the rules, the first on line %zu: only "
            "ART's own tools take annotations, inline caches, arrays, ->* and methods without "
            "flags.",
            format_count(file->rules.art_only_count).text, file->rules.first_art_only_line);
    return warnings;
}

struct warning_list listing_warnings(const struct listing *listing)
{
    struct warning_list warnings = profile_file_warnings(listing->file);
    if (listing->file->rules.rules.count && !listing->items.count)
        warning_list_add(
            &warnings, "no_rule_matches", 1,
            "No rule matches anything in the app. Rules are in original names, so a shrunk app "
            "needs its mapping.");
    for (size_t i = 0; i < listing->names.warnings.count; i++)
        warnings.items[warnings.count++] = listing->names.warnings.items[i];
    return warnings;
}

struct warning_list coverage_warnings(const struct coverage *coverage)
{
    struct warning_list warnings = profile_file_warnings(coverage->file);
    if (coverage->lacks_mapping)
        warning_list_add(&warnings, "needs_mapping", 1, NEEDS_MAPPING);
    if (coverage->foreign_count)
        warning_list_add(
            &warnings, "methods_not_in_app", coverage->foreign_count,
            "The app's DEX files do not define %s of the %s methods that count. The trace may be "
            "of another build, or the app loads more code.",
            format_count(coverage->foreign_count).text, format_count(coverage->methods.count).text);
    return warnings;
}
