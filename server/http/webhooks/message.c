#include "server/http/webhooks/message.h"

#include "parser/base/escape.h"
#include "parser/write/trend_words.h"
#include "server/http/resources/budgets.h"

#include <math.h>

bool webhook_needs_card(const char *url)
{
    return strstr(url, "/triggers/manual/paths/invoke") != NULL;
}

// Each function below that returns JSON gives NULL if memory ran out, as Jansson's own do.

// Ends a writer that begin_text() started.
static json_t *end_text(struct writer *out)
{
    struct error ignored;
    write_char(out, '\0');
    json_t *text = writer_finish(out, &ignored) ? json_string(out->memory.items) : NULL;
    writer_deinit(out);
    return text;
}

static bool begin_text(struct writer *out)
{
    struct error ignored;
    return writer_init(out, (struct writer_options){.fd = -1}, &ignored);
}

// Slack reads <…> as a mention or a link even between backticks, and the three chats share no
// escape. So the characters that could become markup are replaced by ones that look alike.
static void write_chat_text(struct writer *out, const char *text, bool keeps_backticks)
{
    while (*text) {
        const size_t control = text_control_length(text);
        if (*text == '<' || *text == '>')
            write_unescaped(out, *text == '<' ? "‹" : "›");
        else if (*text == '@')
            write_unescaped(out, "＠");
        else if (*text == ']' && text[1] == '(')
            write_unescaped(out, "] ");
        else if (*text == '`' && !keeps_backticks)
            write_char(out, '\'');
        else if (control)
            write_char(out, ' ');
        else
            write_char(out, *text);
        text += control ? control : 1;
    }
}

static void write_name(struct writer *out, const char *before, const char *name)
{
    if (!name || !*name)
        return;
    write_unescaped(out, before);
    write_char(out, '`');
    write_chat_text(out, name, false);
    write_char(out, '`');
}

static const struct trend_step *step_of(const struct trend_series *series)
{
    return &series->steps.items[0];
}

static const char *build_name(const struct trend_series *series, size_t position)
{
    return series->builds.items[position].name;
}

// That of the step, or else the one that exceeds the budget.
static const char *build_of(const struct trend_series *series)
{
    return build_name(series, series->steps.count ? step_of(series)->found.index : 0);
}

static const struct trend_series *first_series_of(const struct alert_message *message)
{
    return message->step_count ? message->steps : message->exceeded;
}

static json_t *heading_of(const struct trend_series *series, const char *verb, size_t count,
                          const char *noun)
{
    struct writer out = {0};
    if (!begin_text(&out))
        return NULL;
    write_name(&out, "Build ", build_of(series));
    write_name(&out, " of ", series->project);
    write_name(&out, " on ", series->branch);
    write_format(&out, " %s %s %s%s.", verb, format_count(count).text, noun, count == 1 ? "" : "s");
    return end_text(&out);
}

static void write_series_name(struct writer *out, const struct trend_series *series)
{
    write_name(out, "", trend_title(series).text);
    write_name(out, " on ", series->device);
    write_name(out, ", ", series->variant);
}

static json_t *sentence_of(const struct trend_series *series)
{
    const struct step *found = &step_of(series)->found;
    struct writer out = {0};
    if (!begin_text(&out))
        return NULL;
    write_series_name(&out, series);
    write_format(&out, ": %s, from %s to %s", format_step_change(found, series->unit).text,
                 format_trend_value(found->before, series->unit).text,
                 format_trend_value(found->after, series->unit).text);
    const char *first = build_name(series, found->first_suspect);
    const char *last = build_name(series, found->last_suspect);
    if (strcmp(first, last) != 0) {
        write_name(&out, ", at one of builds ", first);
        write_name(&out, " to ", last);
    }
    write_char(&out, '.');
    if (step_of(series)->cause) {
        write_unescaped(&out, " Cause: ");
        write_chat_text(&out, step_of(series)->cause, true);
    }
    return end_text(&out);
}

static json_t *chart_url_of(const struct alert_message *message, const struct trend_series *series)
{
    return describe_chart_url(message->server_url, series->id, build_of(series));
}

// The list of the branch's steps and budgets, or the chart if there is only one.
static json_t *url_of(const struct alert_message *message)
{
    const struct trend_series *series = first_series_of(message);
    struct writer out = {0};
    if (message->step_count + message->exceeded_count == 1)
        return chart_url_of(message, series);
    if (!begin_text(&out))
        return NULL;
    write_format(&out, "%s/trends?label=project%%3D", message->server_url);
    write_url_text(&out, span_of(series->project ?: ""));
    write_unescaped(&out, "&label=branch%3D");
    write_url_text(&out, span_of(series->branch ?: ""));
    return end_text(&out);
}

static json_t *describe_step(const struct alert_message *message, size_t place)
{
    const struct trend_series *series = &message->steps[place];
    const struct trend_step *step = step_of(series);
    const char *comparison = place < MAX_STEPS_IN_TEXT ? message->comparisons[place] : NULL;
    const double percent = step_change_percent(&step->found);
    // clang-format off
    return json_pack("{s:s, s:s, s:s?, s:s?, s:s?, s:s, s:s, s:s, s:s, s:o, s:f, s:f, s:s, s:s, s:s?,"
                     " s:o, s:o, s:s?, s:o}",
        "id", step->id,
        "series", series->id,
        "device", series->device,
        "variant", series->variant,
        "benchmark", series->benchmark,
        "metric", series->metric,
        "unit", series->unit,
        "build", build_of(series),
        "direction", trend_direction_name(TREND_WORSE),
        "change_percent", isfinite(percent) ? json_real(percent) : json_null(),
        "before", step->found.before,
        "after", step->found.after,
        "first_suspect_build", build_name(series, step->found.first_suspect),
        "last_suspect_build", build_name(series, step->found.last_suspect),
        "cause", step->cause,
        "text", sentence_of(series),
        "url", chart_url_of(message, series),
        "changes_url", step->commits.url,
        "compare_url", comparison ? json_pack("s++", message->server_url, "/compare?", comparison)
                                  : json_null());
    // clang-format on
}

static json_t *describe_exceeded(const struct alert_message *message, size_t place)
{
    const struct trend_series *series = &message->exceeded[place];
    struct writer out = {0};
    if (!begin_text(&out))
        return NULL;
    write_series_name(&out, series);
    write_format(&out, ": %s, over the budget of %s.",
                 format_trend_value(series->builds.items->median, series->unit).text,
                 format_trend_value(series->budgets->max, series->unit).text);
    json_auto_t *budget = describe_exceeded_budget(series, message->server_url);
    return json_object_set_new(budget, "text", end_text(&out)) == 0 ? json_incref(budget) : NULL;
}

static json_t *describe_each(const struct alert_message *message, size_t count,
                             json_t *describe(const struct alert_message *message, size_t place))
{
    json_auto_t *items = json_array();
    for (size_t i = 0; i < count && i < MAX_STEPS_IN_MESSAGE; i++)
        if (json_array_append_new(items, describe(message, i)) != 0)
            return NULL;
    return json_incref(items);
}

// Adds the heading, which it takes over, and the first of `count` items.
static bool add_section(json_t *lines, const struct alert_message *message, json_t *heading,
                        const json_t *items, size_t count)
{
    if (json_array_append_new(lines, json_pack("{s:o}", "text", heading)) != 0)
        return false;
    for (size_t i = 0; i < count && i < MAX_STEPS_IN_TEXT; i++)
        if (json_array_append(lines, json_array_get(items, i)) != 0)
            return false;
    if (count <= MAX_STEPS_IN_TEXT)
        return true;
    json_t *rest = json_sprintf("And %s more.", format_count(count - MAX_STEPS_IN_TEXT).text);
    return json_array_append_new(
               lines, json_pack("{s:o, s:o}", "text", rest, "url", url_of(message))) == 0;
}

static bool add_step_lines(json_t *lines, const struct alert_message *message, const json_t *steps)
{
    const char *changes_url = step_of(message->steps)->commits.url;
    json_t *heading = heading_of(message->steps, "got worse in", message->step_count, "metric");
    return add_section(lines, message, heading, steps, message->step_count) &&
           (!changes_url || json_array_append_new(lines, json_pack("{s:s, s:s}", "text",
                                                                   "The suspect commits:", "url",
                                                                   changes_url)) == 0);
}

// A line of the message is an object with a `text` and perhaps a `url`, such as a step.
static json_t *lines_of(const struct alert_message *message, const json_t *steps,
                        const json_t *budgets)
{
    json_auto_t *lines = json_array();
    const size_t count = message->exceeded_count;
    if (message->step_count && !add_step_lines(lines, message, steps))
        return NULL;
    if (count &&
        !add_section(lines, message, heading_of(message->exceeded, "exceeds", count, "budget"),
                     budgets, count))
        return NULL;
    return json_incref(lines);
}

static const char *field_of(const json_t *line, const char *key)
{
    return json_string_value(json_object_get(line, key));
}

// Backticks, empty lines and bare addresses are the markup that the chats have in common.
static json_t *join_lines(const json_t *lines)
{
    struct writer out = {0};
    if (!begin_text(&out))
        return NULL;
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *line = json_array_get(lines, i);
        write_unescaped(&out, i ? "\n\n" : "");
        write_unescaped(&out, field_of(line, "text"));
        if (field_of(line, "url")) {
            write_char(&out, '\n');
            write_unescaped(&out, field_of(line, "url"));
        }
    }
    return end_text(&out);
}

static json_t *link_to(const char *title, const char *url)
{
    return json_pack("{s:s, s:s, s:s}", "type", "Action.OpenUrl", "title", title, "url", url);
}

// A TextRun has no markup, so it needs no backticks.
static bool add_card_line(json_t *body, const json_t *line)
{
    struct writer out = {0};
    if (!begin_text(&out))
        return false;
    for (const char *at = field_of(line, "text"); *at; at++)
        write_bytes(&out, at, *at != '`');
    const char *url = field_of(line, "url");
    const char *compare_url = field_of(line, "compare_url");
    json_t *text =
        json_pack("{s:s, s:[{s:s, s:o, s:s}]}", "type", "RichTextBlock", "inlines", "type",
                  "TextRun", "text", end_text(&out), "weight", url ? "Default" : "Bolder");
    return json_array_append_new(body, text) == 0 &&
           (!url ||
            json_array_append_new(
                body,
                json_pack("{s:s, s:[o, o*]}", "type", "ActionSet", "actions", link_to("Open", url),
                          compare_url ? link_to("Compare", compare_url) : NULL)) == 0);
}

static json_t *card_of(const json_t *lines)
{
    json_auto_t *body = json_array();
    for (size_t i = 0; i < json_array_size(lines); i++)
        if (!add_card_line(body, json_array_get(lines, i)))
            return NULL;
    return json_pack("{s:s, s:[{s:s, s:{s:s, s:s, s:O}}]}", "type", "message", "attachments",
                     "contentType", "application/vnd.microsoft.card.adaptive", "content", "type",
                     "AdaptiveCard", "version", "1.2", "body", body);
}

static json_t *describe_message(const struct alert_message *message, bool has_card)
{
    json_auto_t *steps = describe_each(message, message->step_count, describe_step);
    json_auto_t *budgets = describe_each(message, message->exceeded_count, describe_exceeded);
    json_auto_t *lines = lines_of(message, steps, budgets);
    if (!lines)
        return NULL;
    const struct trend_series *series = first_series_of(message);
    // clang-format off
    json_auto_t *description = json_pack("{s:o, s:s, s:s?, s:s?, s:o, s:I, s:O, s:I, s:O}",
        "text", join_lines(lines),
        "build", build_of(series),
        "project", series->project,
        "branch", series->branch,
        "url", url_of(message),
        "step_count", (json_int_t)message->step_count,
        "steps", steps,
        "exceeded_budget_count", (json_int_t)message->exceeded_count,
        "exceeded_budgets", budgets);
    // clang-format on
    return has_card && json_object_update_new(description, card_of(lines)) != 0
               ? NULL
               : json_incref(description);
}

char *alert_message_format(const struct alert_message *message, bool has_card, struct error *err)
{
    json_auto_t *description = describe_message(message, has_card);
    char *text = json_dumps(description, JSON_COMPACT | JSON_REAL_PRECISION(12));
    if (!text)
        error_no_memory(err);
    return text;
}
