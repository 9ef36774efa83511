#include "parser/mapping/source_files.h"

#include "parser/mapping/mapping_lines.h"
#include "parser/model/java_names.h"

#include <xxhash.h>

void source_files_deinit(struct source_files *files)
{
    id_map_deinit(&files->file_of_class);
    string_set_deinit(&files->files);
}

static uint64_t hash_class(struct span name)
{
    return XXH3_64bits(name.start, name.length);
}

void source_files_begin_class(struct source_files *files, struct span original_name)
{
    files->current_class = hash_class(original_name);
}

bool source_files_take_comment(struct source_files *files, struct span comment, struct error *err)
{
    const struct span file = comment_source_file(comment);
    if (!is_source_file_name(file) || !text_is_utf8(file))
        return true;
    const uint32_t number = string_set_add(&files->files, file, err);
    return number != NO_INDEX &&
           id_map_at(&files->file_of_class, files->current_class, number, err);
}

static struct span outermost_class(struct span name)
{
    return span_split(&name, '$');
}

struct span source_files_find(const struct source_files *files, struct span original_class)
{
    uint32_t number = id_map_get(&files->file_of_class, hash_class(original_class));
    // A class that R8 made, such as a lambda's, belongs to the file of the class that it came from.
    if (number == NO_INDEX)
        number = id_map_get(&files->file_of_class, hash_class(outermost_class(original_class)));
    return number == NO_INDEX ? span_of("") : string_set_at(&files->files, number);
}

void source_files_append_implied(const struct source_files *files, struct span original_class,
                                 struct text_buffer *out)
{
    if (!files->files.starts.count)
        return;
    const struct span outermost = outermost_class(original_class);
    const char *dot = memrchr(outermost.start, '.', outermost.length);
    text_append(out, span_after(outermost, dot ? (size_t)(dot + 1 - outermost.start) : 0));
    text_append(out, span_of(".java"));
}
