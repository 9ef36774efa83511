#include "parser/model/java_names.h"

#include <ctype.h>

struct span class_of_method(const char *name)
{
    const char *dot = memrchr(name, '.', strcspn(name, "|"));
    return (struct span){name, dot ? (size_t)(dot - name) : 0};
}

// R8 counts "a" to "Z", then "a0" to "ZZ", then "a00" and so on. Only a build that moves all
// classes into one package needs three characters, and then enough classes still have two.
bool is_minified_name(struct span name)
{
    if (name.length < 1 || name.length > 3 || !isalpha((unsigned char)name.start[0]))
        return false;
    return name.length < 3 ? isalnum((unsigned char)name.start[name.length - 1])
                           : isdigit((unsigned char)name.start[2]);
}

bool is_source_file_name(struct span name)
{
    size_t stem_length = name.length;
    while (stem_length && islower((unsigned char)name.start[stem_length - 1]))
        stem_length--;
    return stem_length > 1 && stem_length < name.length && name.start[stem_length - 1] == '.' &&
           !memchr(name.start, ':', name.length);
}

static void append_type(struct text_buffer *out, struct span type)
{
    static const char *const primitives[] = {"Vvoid", "Zboolean", "Bbyte",  "Sshort", "Cchar",
                                             "Iint",  "Jlong",    "Ffloat", "Ddouble"};
    for (type = span_trim(type); type.length >= 2 && type.start[type.length - 1] == ']';
         type.length -= 2)
        text_append(out, span_of("["));
    for (size_t i = 0; i < COUNT_OF(primitives); i++) {
        if (span_equals(type, primitives[i] + 1)) {
            text_append(out, (struct span){primitives[i], 1});
            return;
        }
    }
    text_append(out, span_of("L"));
    text_append_replacing(out, type, '.', '/');
    text_append(out, span_of(";"));
}

void append_method_descriptor(struct text_buffer *out, struct span parameters, struct span result)
{
    text_append(out, span_of("("));
    for (struct span rest = span_trim(parameters); rest.length;)
        append_type(out, span_split(&rest, ','));
    text_append(out, span_of(")"));
    append_type(out, result);
}

struct marked_name split_deduped_mark(const char *name)
{
    struct marked_name parts = {text_starts_with(name, "[DEDUPED] ") ? "[DEDUPED] " : "",
                                span_of(name), ""};
    parts.name = span_after(parts.name, strlen(parts.prefix));
    parts.suffix = text_ends_with(parts.name.start, " [DEDUPED]") ? " [DEDUPED]" : "";
    parts.name.length -= strlen(parts.suffix);
    return parts;
}

void split_java_symbol(const char *symbol, struct text_buffer *name, struct text_buffer *signature)
{
    struct marked_name parts = split_deduped_mark(symbol);
    struct span rest = parts.name;
    struct span result = span_split(&rest, ' ');
    struct span method = span_split(&rest, '(');
    bool has_signature = rest.length && rest.start[rest.length - 1] == ')' &&
                         !memchr(result.start, '(', result.length) &&
                         memchr(method.start, '.', method.length);
    if (has_signature) {
        parts.name = method;
        append_method_descriptor(signature, span_split(&rest, ')'), result);
    }
    text_append(name, span_of(parts.prefix));
    text_append(name, parts.name);
    text_append(name, span_of(parts.suffix));
}
