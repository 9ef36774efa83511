#include "parser/write/viewer_link.h"

#include "parser/base/cancel.h"
#include "parser/base/escape.h"

#include <inttypes.h>

void write_viewer_query(struct writer *out, const struct selection *selection, struct place place,
                        const char *tab)
{
    const struct query *query = selection->query;
    write_format(out, "tab=%s&thread=%" PRIu32, tab,
                 place.thread_id ? place.thread_id : selection_thread(selection, 0)->id);
    if (place.from_ns || place.to_ns != END_OF_TIME)
        write_format(out, "&from_ns=%" PRIu64 "&to_ns=%" PRIu64, place.from_ns, place.to_ns);
    if (place.key)
        write_format(out, "&select=%" PRIu64, place.key);
    if (selection->index->source != index_with_source(selection->index, SOURCE_DEFAULT)->source)
        write_format(out, "&source=%s", source_names[selection->index->source]);
    if (query->clock != CLOCK_DEFAULT)
        write_format(out, "&clock=%s", clock_names[query->clock]);
    if (query->mode != MODE_UNKNOWN)
        write_format(out, "&mode=%s", mode_names[query->mode]);
    for (size_t i = 0; i < query->apps.count; i++) {
        write_unescaped(out, "&app=");
        write_url_text(out, span_of(query->apps.items[i]));
    }
}

// It gives up if the work is cancelled, and the writer then fails.
static bool matches_a_frame(const struct frames *frames, const char *pattern)
{
    const char *const patterns[] = {pattern, NULL};
    for (uint32_t i = 0; i < frames->count && cancel_allows_step(i); i++)
        if (name_matches_any(frame_plain_name(&frames->items[i]), patterns))
            return true;
    return false;
}

// Turns one of a rule's patterns into a regular expression. Dots and dollars inside it stay as
// they are, since they also match themselves.
static void write_pattern_as_search(struct writer *out, const char *pattern)
{
    const bool is_suffix = *pattern == '.' || *pattern == '*';
    const bool is_prefix = text_ends_with(pattern, "*");
    const char *end = pattern + strlen(pattern) - is_prefix;
    write_url_text(out, span_of(!is_suffix ? "^" : *pattern == '.' ? "\\" : ""));
    for (const char *at = pattern + (*pattern == '*'); at < end; at++) {
        if (strchr("[](){}*+?|^\\", *at))
            write_url_text(out, span_of("\\"));
        write_url_text(out, (struct span){at, 1});
    }
    write_url_text(out, span_of(is_suffix ? "$" : is_prefix ? "" : "\\b"));
}

void write_finding_query(struct writer *out, const struct selection *selection,
                         const struct finding *finding)
{
    struct place place = finding->blame.place;
    if (finding->is_sum && finding->thread == selection_thread(selection, 0)) {
        place.from_ns = selection->query->from_ns;
        place.to_ns = query_has_range(selection->query) ? selection_end_ns(selection) : END_OF_TIME;
    }
    write_viewer_query(out, selection, place, "flame");
    const char *const *patterns =
        finding->is_sum ? rule_patterns(finding->rule, selection->index) : NULL;
    for (const char *separator = "&search="; patterns && *patterns; patterns++) {
        if (!matches_a_frame(&selection->frames, *patterns))
            continue;
        write_unescaped(out, separator);
        write_pattern_as_search(out, *patterns);
        separator = "%7C";
    }
}
