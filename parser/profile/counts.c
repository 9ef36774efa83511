#include "parser/profile/counts.h"

static void count_method(struct profile_counts *counts, uint32_t flags)
{
    counts->methods++;
    for (; flags; flags &= flags - 1)
        counts->by_flag[__builtin_ctz(flags)]++;
}

static void count_entry(struct profile_counts *counts, const struct profile_entry *entry)
{
    for (size_t i = 0; i < entry->methods.count; i++)
        count_method(counts, entry->methods.items[i].flags);
    for (size_t i = 0; i < entry->sites.count; i++)
        counts->by_kind[call_site_kind(&entry->sites.items[i])]++;
    counts->sites += entry->sites.count;
    counts->classes += entry->classes.count;
    counts->classes_not_preloaded += entry->classes_not_preloaded.count;
}

struct profile_counts profile_counts_of_entry(const struct profile_entry *entry)
{
    struct profile_counts counts = {0};
    count_entry(&counts, entry);
    return counts;
}

struct profile_counts profile_counts_of_file(const struct profile_file *file)
{
    struct profile_counts counts = {0};
    for (size_t i = 0; i < file->binary.entries.count; i++)
        count_entry(&counts, &file->binary.entries.items[i]);
    for (size_t i = 0; i < file->rules.rules.count; i++) {
        const struct text_rule *rule = &file->rules.rules.items[i];
        if (rule->is_method)
            count_method(&counts, rule->flags);
        counts.classes += !rule->is_method;
        counts.wildcards += rule->has_wildcard;
    }
    return counts;
}
