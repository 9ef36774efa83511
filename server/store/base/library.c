#include "server/store/base/library.h"

#include <dlfcn.h>
#include <string.h>

bool load_library(const char *file, const char *package, const struct library_function *functions,
                  size_t count, struct error *err)
{
    void *library = dlopen(file, RTLD_NOW);
    bool is_whole = library != NULL;
    for (size_t i = 0; is_whole && i < count; i++) {
        void *address = dlsym(library, functions[i].name);
        memcpy(functions[i].pointer, &address, sizeof address);
        is_whole = address != NULL;
    }
    return is_whole ||
           error_set(err, ERROR_SYSTEM, "library_missing",
                     "Replicas need %s (on Debian: apt install %s): %s.", file, package, dlerror());
}
