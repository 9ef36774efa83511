// Declares Check tests that register themselves, in a suite named after their file.
#pragma once
#include "parser/base/memory.h"

#include <check.h>

// Runs `count` times, with `_i` from 0. Each run is a process of its own.
#define LOOP_TEST(name, count)                                                                     \
    static const TTest *name;                                                                      \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        register_test(__FILE__, name, (int)(count));                                               \
    }                                                                                              \
    START_TEST(name)

#define TEST(name) LOOP_TEST(name, 1)

void register_test(const char *file, const TTest *test, int count);

// For the `err` of any call inside must().
extern struct error last_error;

#define must(succeeded) expect(succeeded, "%s: %s", #succeeded, last_error.message)

// As ck_assert_msg(), without its system call on success, so it suits long loops.
#define expect(condition, ...)                                                                     \
    do {                                                                                           \
        if (!(condition))                                                                          \
            ck_abort_msg(__VA_ARGS__);                                                             \
    } while (0)

void expect_text_at(const char *file, int line, const char *actual, const char *expected);
#define expect_text(actual, ...) expect_text_at(__FILE__, __LINE__, actual, __VA_ARGS__)

#define expect_contains(text, part)                                                                \
    expect(strstr(text, part), "'%s' is not in: %.1000s", part, text)

void expect_error_at(const char *file, int line, struct error err, enum error_kind kind,
                     const char *code, const char *message_part);
#define expect_error(...) expect_error_at(__FILE__, __LINE__, __VA_ARGS__)

// Returns `pointer`, which must not be NULL, and passes it to `release` when the test ends. All
// that the helpers in this folder return is kept in this way.
void *keep(void *pointer, void (*release)(void *));

// For long loops: releases all that was kept since kept_count() returned `count`.
size_t kept_count(void);
void release_since(size_t count);

const char *text_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
