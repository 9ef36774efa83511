#include "parser/profile/warnings.h"

#include "parser/base/units.h"

#include <stdarg.h>
#include <stdio.h>

__attribute__((format(printf, 4, 5))) static void
warn(struct profile_warnings *warnings, const char *code, uint64_t count, const char *format, ...)
{
    struct described_warning *warning = &warnings->items[warnings->count++];
    *warning = (struct described_warning){.code = code, .count = count};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(warning->message, sizeof warning->message, format, arguments);
    va_end(arguments);
}

struct profile_warnings warnings_of_file(const struct profile_file *file)
{
    struct profile_warnings warnings = {0};
    if (file->lacks_profile)
        warn(&warnings, "no_profile", 1,
             "This file holds no compilation profile, so it counts as an empty one.");
    else if (!file->rules.rules.count && !file->binary.entries.count)
        warn(&warnings, "empty_profile", 1, "The profile is empty.");
    if (file->rules.art_only_count)
        warn(&warnings, "art_only_rules", file->rules.art_only_count,
             "A Gradle build would skip or refuse %s of the rules, the first on line %zu: only "
             "ART's own tools take annotations, inline caches, arrays, ->* and methods without "
             "flags.",
             format_count(file->rules.art_only_count).text, file->rules.first_art_only_line);
    return warnings;
}

struct profile_warnings warnings_of_listing(const struct listing *listing)
{
    struct profile_warnings warnings = warnings_of_file(listing->file);
    if (listing->file->rules.rules.count && !listing->items.count)
        warn(&warnings, "no_rule_matches", 1,
             "No rule matches anything in the app. Rules are in original names, so a shrunk app "
             "needs its mapping.");
    for (size_t i = 0; i < listing->names.warning_count; i++)
        warnings.items[warnings.count++] = listing->names.warnings[i];
    return warnings;
}

struct profile_warnings warnings_of_coverage(const struct coverage *coverage)
{
    struct profile_warnings warnings = warnings_of_file(coverage->file);
    if (coverage->foreign_count)
        warn(&warnings, "methods_not_in_app", coverage->foreign_count,
             "The app's DEX files do not define %s of the %s methods that count. The trace may be "
             "of another build, or the app loads more code.",
             format_count(coverage->foreign_count).text,
             format_count(coverage->methods.count).text);
    return warnings;
}
