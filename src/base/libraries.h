/* Keeping shared libraries that someone else has loaded from being unloaded. */
#pragma once

#include <stddef.h>

/* How many are loaded now. */
size_t libraries_count(void);

/* Keeps those that came after the first `count` until the process ends, as far as memory allows. */
void libraries_keep_after(size_t count);
