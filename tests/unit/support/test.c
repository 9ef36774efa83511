#include "tests/unit/support/test.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { TIMEOUT_SECONDS = 300 };

struct error last_error;

struct kept {
    void *pointer;
    void (*release)(void *);
};

static ARRAY(struct kept) kept_items;
static SRunner *runner;

void *keep(void *pointer, void (*release)(void *))
{
    must(pointer && array_push(&kept_items, &last_error, (struct kept){pointer, release}));
    return pointer;
}

size_t kept_count(void)
{
    return kept_items.count;
}

void release_since(size_t count)
{
    while (kept_items.count > count) {
        struct kept item = kept_items.items[--kept_items.count];
        item.release(item.pointer);
    }
}

static void release_all(void)
{
    release_since(0);
}

const char *text_of(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return keep(length < 0 ? NULL : text, free);
}

void expect_text_at(const char *file, int line, const char *actual, const char *expected)
{
    expect(strcmp(actual, expected) == 0, "at %s:%d, expected:\n%.900s\nbut got:\n%.900s", file,
           line, expected, actual);
}

void expect_error_at(const char *file, int line, struct error err, enum error_kind kind,
                     const char *code, const char *message_part)
{
    expect(err.kind == kind && strcmp(err.code, code) == 0 && strstr(err.message, message_part),
           "at %s:%d, expected kind %d, %s and '%s', but got kind %d, %s: %s", file, line, kind,
           code, message_part, err.kind, err.code, err.message);
}

void register_test(const char *file, const TTest *test, int count)
{
    static const char *current_file;
    static TCase *tests;
    if (!runner)
        runner = srunner_create(NULL);
    if (!current_file || strcmp(file, current_file) != 0) {
        static char names[64][64];
        static size_t name_count;
        char *name = names[name_count++ % COUNT_OF(names)];
        (void)snprintf(name, sizeof names[0], "%.*s", (int)strcspn(basename(file), "."),
                       basename(file));
        current_file = file;
        tests = tcase_create(name);
        tcase_set_timeout(tests, TIMEOUT_SECONDS);
        tcase_add_checked_fixture(tests, NULL, release_all);
        Suite *suite = suite_create(name);
        suite_add_tcase(suite, tests);
        srunner_add_suite(runner, suite);
    }
    tcase_add_loop_test(tests, test, 0, count);
}

int main(void)
{
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
