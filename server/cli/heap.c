#include "server/cli/heap.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

// By default glibc spreads threads over many heaps, and each heap keeps the memory of its largest
// query.
void tune_heap_for_serving(void)
{
#ifdef __GLIBC__
    mallopt(M_ARENA_MAX, 1);
#endif
}

// A command builds a tree, frees it and builds another of about its size. Page faults would take a
// third of its time, so freed memory stays in one pool, and the start of that pool has huge pages.
void tune_heap_for_one_trace(void)
{
#ifdef __GLIBC__
    enum { HUGE_PAGE_BYTES = 2 << 20, HUGE_BYTES = 64 << 20 };
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    mallopt(M_MMAP_MAX, 0);
    char *start = malloc(HUGE_BYTES);
    if (start)
        (void)madvise(start + -(uintptr_t)start % HUGE_PAGE_BYTES, HUGE_BYTES - HUGE_PAGE_BYTES,
                      MADV_HUGEPAGE);
    free(start);
    mallopt(M_MMAP_MAX, 1 << 16);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
#endif
}

void raise_descriptor_limit(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        (void)setrlimit(RLIMIT_NOFILE, &files);
    }
}
