#include "parser/write/svg_labels.h"

#include "parser/base/memory.h"
#include "parser/base/text.h"

#include <stdio.h>

#define ELLIPSIS "…"
#define ELLIPSIS_PX 12.0
#define MIN_LABEL_PX 18.0

// A name that would be clipped to fewer bytes than this is left out.
enum { MIN_CLIPPED_BYTES = 3 };

// A character's whole width is counted at its first byte.
static double byte_width_px(char byte)
{
    if (byte & 0x80)
        return (byte & 0xc0) == 0x80 ? 0 : (uint8_t)byte >= 0xe3 ? 12 : 8;
    if (strchr("iljtfrI.,:;' ()", byte))
        return 4;
    if (strchr("mwMW%@", byte))
        return 10.8;
    return byte >= 'a' ? 6.9 : 8.2;
}

double label_estimate_width_px(const char *text)
{
    double width_px = 0;
    for (; *text; text++)
        width_px += byte_width_px(*text);
    return width_px;
}

struct label label_fit(const char *text, double width_px)
{
    struct label label = {""};
    size_t max_bytes = sizeof label.text - sizeof ELLIPSIS;
    if (width_px < MIN_LABEL_PX)
        return label;
    size_t length = strlen(text);
    bool is_clipped = length > max_bytes || label_estimate_width_px(text) > width_px;
    if (is_clipped) {
        width_px -= ELLIPSIS_PX;
        for (length = 0;
             text[length] && length < max_bytes && byte_width_px(text[length]) <= width_px;
             length++)
            width_px -= byte_width_px(text[length]);
        while (length && (text[length] & 0xc0) == 0x80)
            length--;
        if (length < MIN_CLIPPED_BYTES)
            return label;
    }
    (void)snprintf(label.text, sizeof label.text, "%.*s%s", (int)length, text,
                   is_clipped ? ELLIPSIS : "");
    text_make_printable(label.text);
    return label;
}

static bool needs_its_class(const char *method)
{
    static const char *const vague[] = {"run",           "call",   "invoke",
                                        "invokeSuspend", "<init>", "<clinit>"};
    for (size_t i = 0; i < COUNT_OF(vague); i++)
        if (strcmp(method, vague[i]) == 0)
            return true;
    return false;
}

struct label label_fit_method(const char *name, double width_px)
{
    const char *method_dot = strrchr(name, '.');
    // Leaving out the front would drop candidates from other classes, or a [DEDUPED] mark.
    const char *bar = strchr(name, '|');
    if (!method_dot || *name == '[' || (bar && bar < method_dot) ||
        label_estimate_width_px(name) <= width_px)
        return label_fit(name, width_px);
    const char *class_dot = memrchr(name, '.', (size_t)(method_dot - name));
    const char *with_class = class_dot ? class_dot + 1 : name;
    bool keeps_class =
        label_estimate_width_px(with_class) <= width_px || needs_its_class(method_dot + 1);
    return label_fit(keeps_class ? with_class : method_dot + 1, width_px);
}
