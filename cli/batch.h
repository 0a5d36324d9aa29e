/* Converting a list of files, side by side. */
#pragma once

#include "convert.h"

typedef struct {
    char *const *inputs;
    size_t count;
    const char *output;
    const char *extension; /* if the output is a folder, that of the files in it; or else NULL */
    Conversion conversion;
    bool shows_progress;
} Batch;

/* Reports each failure and carries on. False if there was one. */
bool batch_run(const Batch *batch);
