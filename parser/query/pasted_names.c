#include "parser/query/pasted_names.h"

#include <strings.h>

// "Store.load(I)V", or "Store.load(int): void", which stands for all overloads.
static bool is_java_name_with_signature(const char *text, const struct frame *frame)
{
    const char *signature = strchr(text, '(');
    if (!signature || (strcmp(signature, frame->signature) != 0 && !strstr(signature, "): ")))
        return false;
    size_t length = (size_t)(signature - text);
    size_t name_length = strlen(frame->name);
    return length && length <= name_length &&
           strncasecmp(frame->name + name_length - length, text, length) == 0;
}

// "vector::push_back" for "void std::vector<int>::push_back(int) const".
static bool is_short_cpp_name(const char *text, const char *name)
{
    static const char anonymous[] = "(anonymous namespace)::";
    if (!strstr(name, "::") || !strstr(text, "::"))
        return false;
    char bare[1024];
    size_t length = 0;
    size_t depth = 0;
    for (const char *at = name; *at && length < sizeof bare - 1; at++) {
        if (*at == '(' && strncmp(at, anonymous, strlen(anonymous)) == 0)
            at += strlen(anonymous) - 1;
        else if (*at == '<' || *at == '(')
            depth++;
        else if (!depth)
            bare[length++] = *at;
        else if (*at == '>' || *at == ')')
            depth--;
    }
    bare[length] = '\0';
    return strcasestr(bare, text) != NULL;
}

// A native function's signature is its library: "memcpy[libc.so]".
static bool is_whole_name(const char *text, const struct frame *frame)
{
    size_t length = strlen(frame->name);
    return strncasecmp(text, frame->name, length) == 0 &&
           (!text[length] || strcasecmp(text + length, frame->signature) == 0);
}

bool is_pasted_name(const char *text, const struct frame *frame)
{
    return is_whole_name(text, frame) || is_java_name_with_signature(text, frame) ||
           is_short_cpp_name(text, frame->name);
}
