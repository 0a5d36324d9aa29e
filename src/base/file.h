/* Reading a whole file. */
#pragma once

#include <relume/pixels.h>

/* Refuses anything but a regular file of at most `limit` bytes. The message leaves the path to the caller. */
RelumeStatus file_read(const char *path, size_t limit, RelumeBytes *bytes, RelumeError *error);

/* The same limit, for a file that is given as bytes. */
RelumeStatus file_check_size(uint64_t size, size_t limit, RelumeError *error);

/* Puts the path before the message of an error that is set. `error` may be NULL. */
void file_blame(const char *path, RelumeError *error);
