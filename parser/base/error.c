#include "parser/base/error.h"

#include "parser/base/text.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_format(struct error *err, enum error_kind kind, const char *code, const char *format,
                  ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
    // Messages quote names from users, and may have been cut inside a character.
    text_make_printable(err->message);
    err->kind = kind;
    err->code = code;
}

void error_format_errno(struct error *err, const char *format, ...)
{
    int number = errno;
    char action[sizeof err->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(action, sizeof action, format, arguments);
    va_end(arguments);

    char buffer[100];
    const char *reason = strerror_r(number, buffer, sizeof buffer);
    if (number == ENOSPC || number == EDQUOT || number == EFBIG)
        error_format(err, ERROR_DISK_FULL, "disk_full", "%s: %s.", action, reason);
    else
        error_format(err, ERROR_SYSTEM, "system_error", "%s: %s.", action, reason);
}
