/* Reading the files that the user names. */
#pragma once

#include <relume/pixels.h>

/* Whether the name stands for the standard input or output. */
bool is_dash(const char *path);

/* Free `file->data` with free. A pipe, or "-", can be read only once and may take for ever, so it has to be allowed. */
bool input_read(const char *path, bool allows_pipes, RelumeBytes *file, RelumeError *error);

bool input_is_picture(const RelumeBytes *file);
