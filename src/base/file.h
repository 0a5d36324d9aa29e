/* Reading a whole file. */
#pragma once

#include <relume/pixels.h>

/* Refuses anything but a regular file of at most `limit` bytes. The message leaves the path to the caller. */
RelumeStatus file_read(const char *path, size_t limit, RelumeBytes *bytes, RelumeError *error);
