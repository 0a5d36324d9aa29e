/* The named colours of CSS. */
#pragma once

#include <relume/pixels.h>

/* `name` is in lower case. */
bool color_by_name(const char *name, RelumeColor *color);
