#include "parser/read/simpleperf_symbols.h"

#include "parser/model/java_names.h"

// Java is recognised by its file, since a frame's own `kind` field calls compiled Java native.
static bool holds_java(const char *path)
{
    static const char *const endings[] = {".jar", ".dex", ".vdex", ".odex",
                                          ".oat", ".apk", ".art",  ".zip"};
    // Older simpleperf copies JIT code to temporary files.
    static const char *const parts[] = {"[JIT",      "jit_app_cache", "jit_zygote_cache",
                                        "jit-cache", "dalvik-",       "TemporaryFile-"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (text_ends_with(path, endings[i]))
            return true;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (strstr(path, parts[i]))
            return true;
    return false;
}

static bool name_java_symbol(struct recording *recording, uint64_t id, const char *symbol,
                             struct error *err)
{
    if (!strchr(symbol, '('))
        return recording_name_frame(recording, id, span_of(symbol), span_of(""), err);
    CLEANUP(text_buffer_deinit) struct text_buffer name_text = {0};
    CLEANUP(text_buffer_deinit) struct text_buffer signature_text = {0};
    struct span name;
    struct span signature;
    split_java_symbol(symbol, &name_text, &signature_text);
    return text_result(&name_text, &name, err) && text_result(&signature_text, &signature, err) &&
           recording_name_frame(recording, id, name, signature, err);
}

// The file's name in brackets: the signature of its native frames.
static bool bracket_file(const char *path, struct text_buffer *buffer, struct span *signature_out,
                         struct error *err)
{
    const char *name = *path == '[' ? path : basename(path);
    text_append(buffer, span_of(*name == '[' ? "" : "["));
    text_append(buffer, span_of(name));
    text_append(buffer, span_of(*name == '[' ? "" : "]"));
    return text_result(buffer, signature_out, err);
}

static bool name_in_file(struct recording *recording, uint64_t id, const char *symbol,
                         bool has_java, struct span signature, struct error *err)
{
    return has_java && strchr(symbol, '.') && !strstr(symbol, "::")
               ? name_java_symbol(recording, id, symbol, err)
               : recording_name_frame(recording, id, span_of(symbol), signature, err);
}

bool simpleperf_name_symbols(struct recording *recording, uint32_t file_id, const char *path,
                             char *const *symbols, size_t count, struct error *err)
{
    path = path && *path ? path : "unknown";
    CLEANUP(text_buffer_deinit) struct text_buffer buffer = {0};
    struct span signature;
    if (!bracket_file(path, &buffer, &signature, err) ||
        !recording_name_frame(recording, simpleperf_method_id(file_id, NO_SYMBOL),
                              span_of(*path == '[' ? path : basename(path)), signature, err))
        return false;
    bool has_java = holds_java(path);
    for (uint32_t i = 0; i < count; i++)
        if (!name_in_file(recording, simpleperf_method_id(file_id, i), symbols[i], has_java,
                          signature, err))
            return false;
    return true;
}

bool name_sampled_frame(struct recording *recording, uint64_t id, const char *path,
                        const char *symbol, struct error *err)
{
    CLEANUP(text_buffer_deinit) struct text_buffer buffer = {0};
    struct span signature;
    return bracket_file(*path ? path : "unknown", &buffer, &signature, err) &&
           (*symbol ? name_in_file(recording, id, symbol, holds_java(path), signature, err)
                    : recording_name_frame(recording, id, signature, signature, err));
}

// Bionic starts a process in __libc_init and a thread in __start_thread. The others are their only
// callers, where an unwinder goes that far, or the first function of the program or the thread.
bool is_root_symbol(const char *name)
{
    static const char *const roots[] = {"__libc_init",           "__start_thread", "_start",
                                        "_start_main",           "__bionic_clone", "main",
                                        "__pthread_start(void*)"};
    for (size_t i = 0; i < COUNT_OF(roots); i++)
        if (strcmp(name, roots[i]) == 0)
            return true;
    return false;
}
