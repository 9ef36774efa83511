#include "parser/profile/descriptor.h"

#include "parser/model/java_names.h"
#include "parser/profile/wildcard.h"

#define PRIMITIVES "ZBSCIJFDV"

struct descriptor descriptor_split(struct span text)
{
    const char *arrow = memmem(text.start, text.length, "->", 2);
    if (!arrow)
        return (struct descriptor){.owner = text};
    struct descriptor method = {.owner = {text.start, (size_t)(arrow - text.start)},
                                .is_method = true};
    struct span rest = span_after(text, method.owner.length + 2);
    method.name = span_split(&rest, '(');
    method.has_signature = memchr(rest.start, ')', rest.length);
    method.parameters = span_split(&rest, ')');
    method.result = rest;
    return method;
}

static bool has_any_of(struct span text, const char *characters)
{
    for (; *characters; characters++)
        if (memchr(text.start, *characters, text.length))
            return true;
    return false;
}

static bool has_stray_character(struct span text)
{
    for (size_t i = 0; i < text.length; i++)
        if ((uint8_t)text.start[i] < ' ' || text.start[i] == 0x7f)
            return true;
    return has_any_of(text, ".,#+()\"");
}

// The length of the type that `text` starts with, or 0.
static size_t type_length(struct span text)
{
    size_t at = 0;
    while (at < text.length && text.start[at] == '[')
        at++;
    if (at == text.length || !text.start[at] || (at && text.start[at] == 'V'))
        return 0;
    if (text.start[at] != 'L')
        return strchr(PRIMITIVES, text.start[at]) ? at + 1 : 0;
    const char *end = memchr(text.start + at, ';', text.length - at);
    return end && end > text.start + at + 1 ? (size_t)(end + 1 - text.start) : 0;
}

static bool is_type(struct span text)
{
    if (has_stray_character(text))
        return false;
    return has_wildcard(text) ? !has_any_of(text, " ")
                              : text.length && type_length(text) == text.length;
}

static bool is_owner(struct span text)
{
    if (!is_type(text))
        return false;
    return !has_wildcard(text) ||
           (strchr("L[*?", text.start[0]) && strchr(";*", text.start[text.length - 1]));
}

static bool are_parameters(struct span text)
{
    if (has_wildcard(text))
        return is_type(text);
    if (has_stray_character(text))
        return false;
    for (size_t length; text.length; text = span_after(text, length))
        if (text.start[0] == 'V' || !(length = type_length(text)))
            return false;
    return true;
}

// Candidates after the first may have classes of their own: "run|b.Task.run".
static bool is_method_name(struct span names)
{
    struct span first = span_split(&names, '|');
    bool is_valid = first.length && !has_stray_character(first) && !has_any_of(first, ";/");
    while (is_valid && names.length) {
        struct span word = span_split(&names, '.');
        is_valid = !has_stray_character(word) && !has_any_of(word, ";/");
    }
    return is_valid;
}

const char *descriptor_error(const struct descriptor *descriptor)
{
    if (!is_owner(descriptor->owner))
        return "the class must be written like Lcom/example/Main;";
    if (!descriptor->is_method)
        return NULL;
    if (!is_method_name(descriptor->name))
        return "a method's name and its parameters in parentheses must follow ->";
    if (!descriptor->has_signature)
        return NULL;
    if (!are_parameters(descriptor->parameters))
        return "the parameters must be types with nothing between them, like "
               "(I[Ljava/lang/String;)";
    return is_type(descriptor->result) ? NULL : "the rule must end with the return type, such as V";
}

void descriptor_append(struct text_buffer *out, struct symbol symbol)
{
    struct span owner = symbol.signature ? class_of_method(symbol.name) : span_of(symbol.name);
    text_append(out, span_of("L"));
    text_append_replacing(out, owner, '.', '/');
    text_append(out, span_of(";"));
    if (!symbol.signature)
        return;
    text_append(out, span_of("->"));
    text_append(out, span_of(symbol.name + owner.length + (owner.length > 0)));
    text_append(out, span_of(symbol.signature));
}

void descriptor_append_java_type(struct text_buffer *out, struct span type)
{
    static const char *const names[] = {"boolean", "byte",  "short",  "char", "int",
                                        "long",    "float", "double", "void"};
    static const char letters[] = PRIMITIVES;
    size_t dimensions = 0;
    while (dimensions < type.length && type.start[dimensions] == '[')
        dimensions++;
    type = span_after(type, dimensions);
    const char *letter = type.length == 1 ? memchr(letters, *type.start, COUNT_OF(names)) : NULL;
    if (letter)
        type = span_of(names[letter - letters]);
    else if (span_starts_with(type, "L"))
        type =
            (struct span){type.start + 1, type.length - 1 - (type.start[type.length - 1] == ';')};
    text_append_replacing(out, type, '/', '.');
    while (dimensions--)
        text_append(out, span_of("[]"));
}

bool descriptor_next_candidate(const struct descriptor *method, struct span *names,
                               struct text_buffer *out)
{
    struct span name = span_split(names, '|');
    if (!name.length || span_equals(name, "…"))
        return false;
    const char *name_end = method->name.start + method->name.length;
    text_clear(out);
    const char *dot = memrchr(name.start, '.', name.length);
    if (dot) {
        text_append(out, span_of("L"));
        text_append_replacing(out, (struct span){name.start, (size_t)(dot - name.start)}, '.', '/');
        text_append(out, span_of(";->"));
    } else {
        text_append(out, (struct span){method->owner.start, method->owner.length + 2});
    }
    text_append(out, dot ? span_after(name, (size_t)(dot + 1 - name.start)) : name);
    text_append(out, (struct span){name_end, (size_t)(method->result.start + method->result.length -
                                                      name_end)});
    return true;
}
