#include "server/http/core/set_choice.h"

#include "parser/base/clock.h"
#include "parser/base/escape.h"
#include "parser/base/search.h"

void set_choice_deinit(struct set_choice *choice)
{
    free(choice->ids.items);
    free(choice->url_query);
}

bool set_choice_add_ids(struct set_choice *choice, const char *text, struct error *err)
{
    const size_t earlier_count = choice->ids.count;
    for (struct span rest = span_of(text); rest.length;) {
        const struct span word = span_trim(span_split(&rest, ','));
        struct content_id id;
        if (word.length && !content_id_parse(word, &id))
            return error_set(err, ERROR_USAGE, "bad_parameter",
                             "'%.*s' is not the id of a trace, which has 32 hexadecimal digits.",
                             (int)min_u64(word.length, 60), word.start);
        if (word.length && !array_push(&choice->ids, err, id))
            return false;
    }
    return choice->ids.count > earlier_count ||
           error_set(err, ERROR_USAGE, "bad_parameter",
                     "The list of traces is empty. Give their ids, separated by commas.");
}

static int compare_ids(const void *left, const void *right)
{
    return strcmp(((const struct content_id *)left)->text,
                  ((const struct content_id *)right)->text);
}

static void sort_ids(content_id_list *ids)
{
    if (!ids->count)
        return;
    qsort(ids->items, ids->count, sizeof *ids->items, compare_ids);
    size_t kept = 1;
    for (size_t i = 1; i < ids->count; i++)
        if (!content_id_equals(&ids->items[i], &ids->items[kept - 1]))
            ids->items[kept++] = ids->items[i];
    ids->count = kept;
}

static void write_parameter(struct writer *out, const char *name, const char *value)
{
    if (!value || !*value)
        return;
    write_format(out, "&%s=", name);
    write_url_text(out, span_of(value));
}

static bool write_url_query(struct set_choice *choice, struct error *err)
{
    CLEANUP(writer_deinit) struct writer out = {0};
    if (!writer_init(&out, (struct writer_options){.fd = -1}, err))
        return false;
    for (size_t i = 0; i < choice->filter.label_count; i++)
        write_parameter(&out, "label", choice->filter.labels[i]);
    write_parameter(&out, "q", choice->filter.words);
    write_parameter(&out, "since", choice->since);
    write_parameter(&out, "until", choice->until);
    for (size_t i = 0; i < choice->ids.count; i++)
        write_format(&out, "%s%s", i ? "," : "&trace=", choice->ids.items[i].text);
    write_char(&out, '\0');
    if (!writer_finish(&out, err))
        return false;
    const char *text = out.memory.items;
    choice->url_query = strdup(*text ? text + strlen("&") : text);
    return choice->url_query || error_no_memory(err);
}

bool set_choice_finish(struct set_choice *choice, struct error *err)
{
    struct file_filter *filter = &choice->filter;
    qsort(filter->labels, filter->label_count, sizeof filter->labels[0], compare_texts);
    sort_ids(&choice->ids);
    if (!parse_calendar_range(choice->since, choice->until, calendar_now_ms(), &filter->recorded,
                              err) ||
        !write_url_query(choice, err))
        return false;
    return !choice->ids.count || text_starts_with(choice->url_query, "trace=") ||
           error_set(err, ERROR_USAGE, "bad_parameter",
                     "Choose the traces either by their ids, or by labels, words and a time span, "
                     "but not in both ways.");
}

bool set_choice_init(struct set_choice *choice, const struct request *request, struct error *err)
{
    *choice = (struct set_choice){.since = request_parameter(request, "since"),
                                  .until = request_parameter(request, "until")};
    if (!request_label_filter(request, &choice->filter, err))
        return false;
    choice->filter.words = request_parameter(request, "q");
    for (size_t i = 0; i < request->parameters.count; i++) {
        const struct argument *parameter = &request->parameters.items[i];
        if (strcmp(parameter->name, "trace") == 0 &&
            !set_choice_add_ids(choice, parameter->value, err))
            return false;
    }
    return set_choice_finish(choice, err);
}

struct set_title set_choice_title(const struct set_choice *choice)
{
    struct set_title terms = {""};
    for (size_t i = 0; i < choice->filter.label_count; i++)
        text_join(terms.text, ", ", "%s", choice->filter.labels[i]);
    if (choice->filter.words && *choice->filter.words)
        text_join(terms.text, ", ", "“%s”", choice->filter.words);
    if (choice->since && *choice->since)
        text_join(terms.text, ", ", "since %s", choice->since);
    if (choice->until && *choice->until)
        text_join(terms.text, ", ", "until %s", choice->until);
    if (choice->ids.count)
        text_join(terms.text, "", "%s chosen trace%s", format_count(choice->ids.count).text,
                  choice->ids.count == 1 ? "" : "s");
    struct set_title title = {"Merged"};
    text_join(title.text, ": ", "%s", *terms.text ? terms.text : "all traces");
    text_make_printable(title.text);
    return title;
}
