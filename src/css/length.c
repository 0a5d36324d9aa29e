/* A CSS length that stands alone. */
#include "css/length.h"

#include "base/decimal.h"
#include "css/scanner.h"

#include <stdio.h>

bool length_parse(const char *css, CssLength *length)
{
    CssNumber number;
    double pixels, ems;
    if (!css_take_number(&css, &number) || !css_at_end(css) || !css_to_length(&number, &pixels, &ems))
        return false;
    *length = (CssLength){.pixels = pixels, .ems = ems};
    char digits[DECIMAL_SIZE];
    snprintf(length->text, sizeof length->text, "%s%s", decimal_format(number.value, digits),
             number.unit[0] ? number.unit : "px");
    return true;
}
