/* Writing files so that each is whole or absent, and none replaces an input or another of them. */
#pragma once

#include <relume/pixels.h>

/* Comes before any other thread starts. From then on, a signal that ends the process first removes unfinished files. */
bool output_init(char *const *inputs, size_t count, RelumeError *error);

/* Whether the name is that of a descriptor, a pipe or a device, which is written to as it stands. */
bool output_is_stream(const char *path);

/* Whether output_write would try, so that no work is done for nothing. Any thread may call these two. */
bool output_check(const char *path, RelumeError *error);
bool output_write(const char *path, const RelumeBytes *bytes, RelumeError *error);

/* Makes the folder, and those above it, unless they are there. */
bool output_make_folder(const char *path, RelumeError *error);
