#include "server/cli/heap.h"

#include <malloc.h>

// By default glibc spreads threads over many heaps, and each keeps what its largest query took.
void tune_heap_for_serving(void)
{
#ifdef __GLIBC__
    mallopt(M_ARENA_MAX, 1);
#endif
}

// A command builds a tree, frees it and builds another of about its size. Keeping freed memory in
// one pool spares it a fifth of its time in page faults.
void tune_heap_for_one_trace(void)
{
#ifdef __GLIBC__
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
#endif
}
