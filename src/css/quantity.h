/* The numbers and lengths of a font, which may be calculated. */
#pragma once

#include <stdbool.h>

typedef struct {
    double value; /* never NaN; a length is in pixels */
    bool is_length;
    bool is_calculated; /* CSS then clamps a value that is out of range, where it would refuse it */
} Quantity;

/* A number, length or percentage, or calc(), min(), max() or clamp() of those. An em and 100% are both `em`. */
bool quantity_take(const char **text, double em, Quantity *quantity);
