// The parser of upload forms: what real clients send, and random forms in random pieces.
#include "server/http/form/multipart.h"
#include "parser/base/numbers.h"
#include "parser/base/random.h"
#include "parser/base/writer.h"
#include "tests/unit/support/test.h"

#define FORM_TYPE "multipart/form-data; boundary=fence"
#define PART "--fence\r\nContent-Disposition: form-data; name=a\r\n\r\n"

// These write each part as <NAME|FILE_NAME>CONTENT</>.
static bool note_begin(void *out, const char *name, const char *file_name, struct error *err)
{
    (void)err;
    write_format(out, "<%s|%s>", name, file_name ? file_name : "-");
    return true;
}

static bool note_bytes(void *out, struct span bytes, struct error *err)
{
    (void)err;
    expect(bytes.length, "An empty piece was passed on.");
    write_bytes(out, bytes.start, bytes.length);
    return true;
}

static bool note_end(void *out, struct error *err)
{
    (void)err;
    write_unescaped(out, "</>");
    return true;
}

static void start_writing(struct writer *out)
{
    must(writer_init(out, (struct writer_options){.fd = -1}, &last_error));
}

static const char *finish_writing(struct writer *out)
{
    must(writer_finish(out, &last_error));
    return text_of("%.*s", (int)out->memory.count, out->memory.count ? out->memory.items : "");
}

// Gives NULL, and fills `last_error`, if the form is refused.
static const char *parse(const char *type, struct span body, size_t piece_bytes)
{
    CLEANUP(writer_deinit) struct writer out = {0};
    start_writing(&out);
    struct multipart *parser = multipart_create(
        type, (struct multipart_sink){&out, note_begin, note_bytes, note_end}, &last_error);
    bool is_valid = parser != NULL;
    while (is_valid && body.length) {
        // Each piece is a block of its own, so that the sanitizer sees a read past it.
        size_t count = min_u64(piece_bytes, body.length);
        CLEANUP(free_pointer) char *piece = allocate(count, 1, &last_error);
        is_valid = multipart_take(parser, (struct span){memcpy(piece, body.start, count), count},
                                  &last_error);
        body = span_after(body, count);
    }
    is_valid = is_valid && multipart_finish(parser, &last_error);
    multipart_destroy(parser);
    return is_valid ? finish_writing(&out) : NULL;
}

static void expect_parts(const char *type, const char *body, const char *expected)
{
    size_t kept = kept_count();
    for (size_t piece_bytes = 1; piece_bytes <= strlen(body); piece_bytes += 1 + piece_bytes / 8) {
        const char *parts = parse(type, span_of(body), piece_bytes);
        must(parts);
        expect_text(parts, expected);
    }
    release_since(kept);
}

static const struct {
    const char *parameters;
    const char *expected;
} dispositions[] = {
    {"; name=\"trace\"; filename=\"a.trace\"", "trace|a.trace"},
    {"; name=trace; filename=a.trace; filename*=utf-8''a.trace", "trace|a.trace"},
    {";name=\"trace\";filename=\"a b.trace\"", "trace|a b.trace"},
    {"; FileName = a b.trace ; NAME = trace ;", "trace|a b.trace"},
    {";\r\n\tname=trace;\r\n filename=a", "trace|a"},
    {"; name=title", "title|-"},
    {"; name=trace; filename=\"\"", "trace|"},
    {"; filename=\"x; name=y\"; name=trace", "trace|x; name=y"},
    {"; name=trace; filename=\"say \\\"hi\\\".trace\"", "trace|say \"hi\".trace"},
    {"; name=trace; filename=\"say %22hi%22 100%25.trace\"", "trace|say \"hi\" 100%25.trace"},
    {"; name=trace; filename=\"C:\\runs\\\\a.trace\"", "trace|C:\\runs\\a.trace"},
    {"; name=trace; filename*=UTF-8'de'gr%C3%B6%C3%9Fe%201+2; filename=x", "trace|größe 1+2"},
    {"; name=trace; filename=x; filename*=utf-8''a%00b%", "trace|a?b%"},
    {"; name=trace; filename=x; filename*=iso-8859-1''%E4", "trace|x"},
    {"; name=trace; filename=\"=?utf-8?B?Z3LDtsOfZSAxLnRyYWNl?=\"", "trace|größe 1.trace"},
    {"; name=trace; filename=\"=?utf-8?B?Z3LD!?=\"", "trace|=?utf-8?B?Z3LD!?="},
};

LOOP_TEST(names_are_read_however_they_are_written, COUNT_OF(dispositions))
{
    expect_parts(FORM_TYPE,
                 text_of("--fence\r\nContent-Type: text/plain; name=other\r\n"
                         "content-disposition: form-data%s\r\n\r\nx\r\n--fence--",
                         dispositions[_i].parameters),
                 text_of("<%s>x</>", dispositions[_i].expected));
}

TEST(the_boundary_is_found_among_other_parameters)
{
    static const char *const types[] = {FORM_TYPE "; charset=UTF-8",
                                        "Multipart/Form-Data;Boundary=\"fence\"",
                                        "multipart/form-data; charset=utf-8; boundary=fence"};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        expect_parts(types[i], PART "x\r\n--fence--\r\n", "<a|->x</>");
}

TEST(a_malformed_form_is_refused_with_its_cause)
{
    const struct {
        const char *type;
        const char *body;
        const char *cause;
    } cases[] = {
        {"multipart/mixed; boundary=fence", "", "Content-Type"},
        {"multipart/form-data; boundary=", "", "Content-Type"},
        {text_of(FORM_TYPE "%0252d", 0), "", "1 to 256 bytes"},
        {FORM_TYPE, PART "x\r\n--fences\r\n--fence--", "not in the file"},
        {FORM_TYPE, PART "x\r\n--fence-\r\n", "not in the file"},
        {FORM_TYPE, "--fence\r\n\r\nx\r\n--fence--", "no name"},
        {FORM_TYPE, "--fence\r\nContent-Disposition: form-data; filename=a\r\n\r\n", "no name"},
        {FORM_TYPE, text_of("--fence\r\nX: %09000d", 0), "at most 8192 bytes"},
        {FORM_TYPE,
         "--fence\r\nContent-Disposition: form-data; name=a\r\n"
         "Content-Transfer-Encoding: BASE64\r\n\r\n",
         "BASE64"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect(!parse(cases[i].type, span_of(cases[i].body), 7), "Case %zu was accepted.", i);
        expect_error(last_error, ERROR_USAGE, "bad_form", cases[i].cause);
    }
}

TEST(a_form_that_is_cut_off_anywhere_is_refused)
{
    const char *body = PART "one\r\n" PART "two\r\n--fence--";
    for (size_t length = 0; length < strlen(body); length++)
        expect(!parse(FORM_TYPE, (struct span){body, length}, 5), "%zu bytes passed.", length);
}

// Line ends, dashes and all but the last byte of the delimiter, in any order.
static const char *near_misses(uint64_t *seed, const char *boundary)
{
    const char *delimiter = text_of("\r\n--%s", boundary);
    const char *text = "";
    for (uint64_t count = random_below(seed, 8); count; count--) {
        size_t length = random_below(seed, strlen(delimiter));
        size_t skipped = random_below(seed, min_u64(length, 2) + 1);
        text = text_of("%s%.*s%s", text, (int)(length - skipped), delimiter + skipped,
                       random_below(seed, 2) ? "\r" : "\xff");
    }
    return text;
}

LOOP_TEST(random_forms_arrive_intact_in_pieces_of_any_size, 4)
{
    for (uint64_t round = 0; round < 100; round++) {
        size_t kept = kept_count();
        uint64_t seed = round * 4 + (uint64_t)_i;
        const char *end = _i % 2 ? "\n" : "\r\n";
        const char *boundary = text_of("%.*s%0*d", (int)random_below(&seed, 5), "----",
                                       (int)random_below(&seed, 66), _i);
        const char *body = _i / 2 ? text_of("%s%s", near_misses(&seed, boundary), end) : "";
        const char *expected = "";
        for (uint64_t part = random_below(&seed, 5); part; part--) {
            const char *content = near_misses(&seed, boundary);
            body = text_of("%s--%s%s%sContent-Disposition: form-data; name=p%d%s%s%s%s", body,
                           boundary, random_below(&seed, 4) ? "" : " \t", end, (int)part, end, end,
                           content, end);
            expected = text_of("%s<p%d|->%s</>", expected, (int)part, content);
        }
        expect_parts(text_of("multipart/form-data; boundary=%s", boundary),
                     text_of("%s--%s--%s", body, boundary, near_misses(&seed, boundary)), expected);
        release_since(kept);
    }
}
