/* Decimal numbers as CSS and SVG write them. Unlike strtod's, they have no hexadecimal, no "inf" and no locale. */
#pragma once

#include <stdbool.h>

/* Moves `text` past the number, if one starts there. One that is too large for a double is infinite. */
bool decimal_take(const char **text, double *number);

#define DECIMAL_SIZE 16

/* Writes a finite number to six significant digits, with no zeros to spare, and returns `text`. */
char *decimal_format(double number, char text[DECIMAL_SIZE]);
