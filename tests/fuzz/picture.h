/* The fuzz target for picture files. picture_test.c also runs it, on seeded damage. */
#pragma once

#include <relume/picture.h>

/* The bytes are a file's body, which it wraps so that no checksum stands in the way. It aborts on a fault. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Free its data. */
RelumeBytes wrap_body(const uint8_t *body, size_t size);
