#include "parser/read/demangle.h"

#include <setjmp.h>
#include <string.h>

#define HAVE_DECL_BASENAME 1 // Or libiberty declares its own.
#include <libiberty/demangle.h>

struct output {
    char *at;
    const char *end;
    jmp_buf too_long;
};

// Back references let a short symbol stand for gigabytes, so the demangler must be stopped. This
// variant allocates nothing, which makes the jump safe; __cxa_demangle() cannot be stopped.
static void take_part(const char *part, size_t length, void *context)
{
    struct output *output = context;
    if (length >= (size_t)(output->end - output->at))
        longjmp(output->too_long, 1);
    output->at = mempcpy(output->at, part, length);
    *output->at = '\0';
}

const char *demangle(const char *symbol, char buffer[MAX_DEMANGLED_BYTES])
{
    struct output output = {.at = buffer, .end = buffer + MAX_DEMANGLED_BYTES};
    *buffer = '\0';
    if (setjmp(output.too_long))
        return symbol;
    return cplus_demangle_v3_callback(symbol, DMGL_PARAMS | DMGL_ANSI, take_part, &output) ? buffer
                                                                                           : symbol;
}
