#include "parser/trends/hardware.h"

#include "parser/base/text.h"

struct hardware hardware_of(const struct results *results)
{
    char *const *context = results->context;
    struct hardware hardware = {""};
    text_join(hardware.text, "", "%s\n%s\n%s", context[CONTEXT_MODEL] ?: "",
              context[CONTEXT_DEVICE] ?: "", context[CONTEXT_SDK] ?: "");
    return hardware;
}

struct hardware hardware_model(const char *hardware)
{
    struct hardware model = {""};
    text_join(model.text, "", "%.*s", (int)strcspn(hardware, "\n"), hardware);
    return model;
}

struct variant variant_of(const char *hardware, const char *twin, const char *profiler)
{
    struct variant variant = {""};
    struct span sdk = span_of(hardware);
    (void)span_split(&sdk, '\n');
    const struct span code_name = span_split(&sdk, '\n');
    const char *twin_sdk = strrchr(twin, '\n');
    if (twin_sdk && span_equals(sdk, twin_sdk + 1) && code_name.length)
        text_join(variant.text, ", ", "%.*s", (int)code_name.length, code_name.start);
    if (twin_sdk && sdk.length)
        text_join(variant.text, ", ", "API %.*s", (int)sdk.length, sdk.start);
    if (*profiler)
        text_join(variant.text, ", ", "%s", profiler);
    text_make_printable(variant.text); // The end may have cut a character.
    return variant;
}
