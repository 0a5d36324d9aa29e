/* The fuzz target for picture files. picture_test.c also runs it, on seeded damage. */
#pragma once

#include "target.h"

#include <relume/picture.h>

/* Free its data. */
RelumeBytes wrap_body(const uint8_t *body, size_t size);
