/* Advice to the kernel about large blocks of memory. */
#pragma once

#include <stdint.h>
#include <sys/mman.h>

/* The allocator maps a block of this size afresh each time, and faulting it in page by page takes longer than filling
 * it. */
#define FRESH_BLOCK ((size_t)32 << 20)
#define HUGE_PAGE ((size_t)2 << 20)

/* For a block that is about to be written all over. */
static inline void pages_expect_writing(void *block, size_t size)
{
    size_t before = -(uintptr_t)block % HUGE_PAGE;
    if (size >= FRESH_BLOCK)
        madvise((char *)block + before, (size - before) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}
