#include "tests/fuzz/forms.h"

#include "parser/base/numbers.h"
#include "server/http/form/multipart.h"
#include "tests/fuzz/harness.h"

#include <xxhash.h>

void save_form_seeds(void)
{
    static const char *const seeds[] = {
        "multipart/form-data; boundary=\"b\"; charset=UTF-8\n"
        "--b\r\nContent-Disposition: form-data; name=title\r\n\r\nx\r\n"
        "--b\r\nContent-Transfer-Encoding: binary\r\nContent-Disposition: form-data; name=trace;"
        " filename=a; filename*=utf-8''%C3%B6\r\n\r\n\r\n--\r\n--b--\r\n",
        "multipart/form-data;boundary=b\npreamble\n"
        "--b \nContent-Disposition: form-data;\n name=\"a\";filename=\"=?utf-8?B?w7Y=?=\"\n\nx\n"
        "--b\nContent-Disposition: form-data; name=b; filename=\"\\\"%22\"\n\n\n--b--",
    };
    for (size_t i = 0; i < COUNT_OF(seeds); i++)
        save_seed(seeds[i], strlen(seeds[i]));
}

static bool note_begin(void *out, const char *name, const char *file_name, struct error *err)
{
    (void)err;
    write_unescaped(out, name);
    write_unescaped(out, file_name ? file_name : "-");
    return true;
}

static bool note_bytes(void *out, struct span bytes, struct error *err)
{
    (void)err;
    write_bytes(out, bytes.start, bytes.length);
    return true;
}

static bool note_end(void *out, struct error *err)
{
    return note_bytes(out, span_of("</>"), err);
}

// A hash of the form's parts, or of the reason why it is refused.
static uint64_t outcome_of(const char *type, struct span body, size_t piece_bytes)
{
    struct error err = {0};
    CLEANUP(writer_deinit) struct writer out = {0};
    require(writer_init(&out, (struct writer_options){.fd = -1}, &err), &err);
    struct multipart *parser = multipart_create(
        type, (struct multipart_sink){&out, note_begin, note_bytes, note_end}, &err);
    bool is_valid = parser != NULL;
    while (is_valid && body.length) {
        struct span piece = {body.start, min_u64(piece_bytes, body.length)};
        is_valid = multipart_take(parser, piece, &err);
        body = span_after(body, piece.length);
    }
    is_valid = is_valid && multipart_finish(parser, &err);
    multipart_destroy(parser);
    require_clear_refusal(is_valid, &err);
    require(writer_finish(&out, &err), &err);
    return is_valid ? XXH3_64bits(out.memory.items, out.memory.count)
                    : XXH3_64bits(err.message, strlen(err.message));
}

void run_form(const uint8_t *bytes, size_t size)
{
    struct span body = {(const char *)bytes, size};
    struct span line = span_split(&body, '\n');
    CLEANUP(free_pointer) char *type = strndup(line.start, line.length);
    struct error err;
    require(outcome_of(type, body, SIZE_MAX) == outcome_of(type, body, 1 + size % 7) ||
                error_set(&err, ERROR_SYSTEM, "bad_form", "The result depends on the pieces."),
            &err);
}
