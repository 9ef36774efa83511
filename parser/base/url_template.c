#include "parser/base/url_template.h"

#include "parser/base/escape.h"

#define refuse(argument, err, problem, ...)                                                        \
    error_set(err, ERROR_USAGE, "bad_option", "--%s " problem,                                     \
              (argument)->name __VA_OPT__(, ) __VA_ARGS__)

// The length of "https://" or "http://" at the start of `text`, or 0.
static size_t scheme_length(struct span text)
{
    static const char *const schemes[] = {"https://", "http://"};
    for (size_t i = 0; i < COUNT_OF(schemes); i++)
        if (text.length >= strlen(schemes[i]) &&
            strncasecmp(text.start, schemes[i], strlen(schemes[i])) == 0)
            return strlen(schemes[i]);
    return 0;
}

static bool check_placeholders(const struct argument *argument, struct span url,
                               const char *const *names, struct error *err)
{
    for (const char *brace; (brace = memchr(url.start, '{', url.length));) {
        url = span_after(url, (size_t)(brace + 1 - url.start));
        const bool is_closed = memchr(url.start, '}', url.length);
        const struct span name = span_split(&url, '}');
        char known[200] = "";
        bool is_known = false;
        for (const char *const *at = names; *at; at++) {
            is_known |= span_equals(name, *at);
            text_join(known, ", ", "{%s}", *at);
        }
        if (!is_closed || !is_known)
            return refuse(argument, err, "has an unknown placeholder. It takes %s.",
                          *known ? known : "none");
    }
    return true;
}

static bool store_template(const struct argument *argument, struct span text,
                           const char *const *names, url_template_list *templates,
                           struct error *err)
{
    struct url_template template = {span_of(""), text};
    if (!scheme_length(text))
        template.scope = span_split(&template.url, '=');
    const size_t host_start = scheme_length(template.url);
    struct span rest = span_after(template.url, host_start);
    const struct span host = span_split(&rest, '/');
    if (!host_start || !host.length || !text_is_utf8(text))
        return refuse(argument, err,
                      "must be %s, with an address that starts with https:// or "
                      "http://.",
                      parameter_placeholder(argument->parameter).text);
    // A shell's variable that is not set would otherwise give one project's address to all.
    if (span_starts_with(text, "="))
        return refuse(argument, err, "has no name before its '='.");
    // Otherwise whoever uploads a trace would choose where its links lead.
    if (memchr(host.start, '{', host.length))
        return refuse(argument, err, "cannot have a placeholder in the host's name.");
    return check_placeholders(argument, template.url, names, err) &&
           array_push(templates, err, template);
}

bool url_templates_store(const struct argument *argument, const char *const *names,
                         url_template_list *templates, struct error *err)
{
    static const char spaces[] = " \t\r\n";
    const char *at = argument->value + strspn(argument->value, spaces);
    do {
        const struct span text = {at, strcspn(at, spaces)};
        if (!store_template(argument, text, names, templates, err))
            return false;
        at += text.length;
        at += strspn(at, spaces);
    } while (*at);
    return true;
}

const struct url_template *url_templates_find(const url_template_list *templates, struct span scope)
{
    const struct url_template *fallback = NULL;
    for (size_t i = 0; i < templates->count; i++) {
        if (spans_equal(templates->items[i].scope, scope))
            return &templates->items[i];
        if (!fallback && !templates->items[i].scope.length)
            fallback = &templates->items[i];
    }
    return fallback;
}

// False if the value would lead out of its folder. Browsers resolve "%2E%2E" too, so no escape
// helps.
static bool write_field(struct writer *out, const struct url_field *field)
{
    for (struct span rest = field->value; rest.length;) {
        const struct span part = span_split(&rest, field->separator);
        if (span_equals(part, ".") || span_equals(part, ".."))
            return false;
        write_url_text(out, part);
        if (rest.length)
            write_char(out, '/');
    }
    return true;
}

bool url_template_fill(const struct url_template *template, const struct url_field *fields,
                       char **url_out, struct error *err)
{
    *url_out = NULL;
    CLEANUP(writer_deinit) struct writer out = {0};
    if (!writer_init(&out, (struct writer_options){.fd = -1}, err))
        return false;
    for (struct span rest = template->url; rest.length;) {
        const struct span literal = span_split(&rest, '{');
        const struct span name = span_split(&rest, '}');
        write_bytes(&out, literal.start, literal.length);
        for (const struct url_field *field = fields; field->name; field++)
            if (span_equals(name, field->name) && !write_field(&out, field))
                return true;
    }
    write_char(&out, '\0');
    if (!writer_finish(&out, err))
        return false;
    *url_out = out.memory.items;
    out.memory.items = NULL;
    return true;
}
