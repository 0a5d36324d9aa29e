/* The loops that turn RGBA bytes into Pixels and back. bitmap.h says what each does. */
#pragma once

#include "base/processor.h"

#include <stddef.h>

typedef void Conversion(void *into, const void *from, size_t count);

typedef struct {
    Conversion *import, *import_premultiplied, *limit, *export;
} Conversions;

typedef const Conversions *ConversionsOf(void);
ConversionsOf IN_EACH_SET(conversions);
