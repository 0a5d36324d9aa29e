/* The unlinked, private file that backups move to. There is one for the process, while anything is in it. */
#pragma once

#include <relume/pixels.h>

/* Zeroed, it is none. */
typedef struct {
    int64_t offset;
    size_t size;
    uint32_t checksum;
} Extent;

/* Any thread may call these. False, with nothing changed, if no disk takes the bytes. */
bool spill_write(RelumeBytes bytes, Extent *extent);

/* Free its data. */
RelumeStatus spill_read(Extent extent, RelumeBytes *bytes, RelumeError *error);

void spill_free(Extent *extent);
