#include "tests/fuzz/harness.h"

#include <fcntl.h>
#include <jansson.h>
#include <stdio.h>
#include <sys/mman.h>

void require(bool succeeded, const struct error *err)
{
    if (succeeded)
        return;
    (void)fprintf(stderr, "Unexpected: %s\n", err->message);
    abort();
}

void require_input_error(const struct error *err)
{
    require(err->kind == ERROR_UNSUPPORTED || err->kind == ERROR_DAMAGED ||
                err->kind == ERROR_TOO_LARGE,
            err);
}

void require_clear_refusal(bool succeeded, const struct error *err)
{
    require(succeeded || (err->kind != ERROR_NONE && err->kind != ERROR_SYSTEM && *err->message),
            err);
}

void require_json(const char *writer_name, const struct writer *out)
{
    json_error_t problem;
    json_t *parsed =
        json_loadb(out->memory.items, out->memory.count, JSON_DECODE_INT_AS_REAL, &problem);
    struct error err;
    require(parsed || error_set(&err, ERROR_SYSTEM, "bad_json", "%s wrote bad JSON: %s",
                                writer_name, problem.text),
            &err);
    json_decref(parsed);
}

void save_seed(const void *bytes, size_t size)
{
    static unsigned count;
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/seed-%u", getenv("FUZZ_SEEDS"), count++);
    CLEANUP(close_descriptor) int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    struct error err;
    require((fd >= 0 && write_fully(fd, bytes, size)) || error_from_errno(&err, "%s", path), &err);
}

int descriptor_of(struct span bytes)
{
    struct error err;
    int fd = memfd_create("input", 0);
    require((fd >= 0 && write_fully(fd, bytes.start, bytes.length)) ||
                error_from_errno(&err, "memfd"),
            &err);
    return fd;
}
