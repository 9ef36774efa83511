#include "parser/write/prose.h"

#include "parser/base/text.h"

#include <stdarg.h>
#include <stdio.h>

void prose_say(struct prose *prose, const char *format, ...)
{
    size_t used = strlen(prose->text);
    if (used && prose->text[used - 1] == '.' && used + 1 < sizeof prose->text)
        prose->text[used++] = ' ';
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(prose->text + used, sizeof prose->text - used, format, arguments);
    va_end(arguments);
    text_make_printable(prose->text);
}

void prose_say_name(struct prose *prose, const char *name)
{
    char plain[240];
    (void)snprintf(plain, sizeof plain, "%s", *name ? name : " ");
    for (char *backtick = plain; (backtick = strchr(backtick, '`'));)
        *backtick = '\'';
    prose_say(prose, "`%s`", plain);
}
