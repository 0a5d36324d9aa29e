/* Reading and writing decimal numbers. */
#include "base/decimal.h"

#include "base/macros.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static long take_exponent(const char **text)
{
    const char *at = *text;
    if (*at != 'e' && *at != 'E')
        return 0;
    bool negative = *++at == '-';
    at += negative || *at == '+';
    long exponent = 0;
    for (; is_digit(*at); *text = ++at)
        exponent = MIN(exponent * 10 + (*at - '0'), 100000000);
    return negative ? -exponent : exponent;
}

static double times_power_of_ten(uint64_t digits, long exponent)
{
    static const double exact[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                   1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    if (exponent <= 0 && -exponent < (long)COUNT_OF(exact))
        return (double)digits / exact[-exponent];
    return digits ? (double)((long double)digits * powl(10, (long double)CLAMP(exponent, -400, 400))) : 0;
}

bool decimal_take(const char **text, double *number)
{
    const char *at = *text;
    bool negative = *at == '-', in_fraction = false;
    at += negative || *at == '+';
    if (!is_digit(at[*at == '.']))
        return false;
    uint64_t digits = 0;
    long exponent = 0;
    for (;; at++) {
        if (*at == '.' && !in_fraction && is_digit(at[1])) {
            in_fraction = true;
        } else if (!is_digit(*at)) {
            break;
        } else if (digits < UINT64_MAX / 10 - 1) {
            digits = digits * 10 + (uint64_t)(*at - '0');
            exponent -= in_fraction;
        } else {
            exponent += !in_fraction;
        }
    }
    double size = times_power_of_ten(digits, exponent + take_exponent(&at));
    *number = negative ? -size : size;
    *text = at;
    return true;
}

char *decimal_format(double number, char text[DECIMAL_SIZE])
{
    char local[32];
    snprintf(local, sizeof local, "%.6g", number == 0 ? 0 : number);
    /* Whatever is not part of a number is the locale's decimal point, which may take several bytes. */
    size_t length = 0;
    for (const char *at = local; *at && length < DECIMAL_SIZE - 1; at++) {
        if (is_digit(*at) || *at == '-' || *at == '+' || *at == 'e')
            text[length++] = *at;
        else if (length && text[length - 1] != '.')
            text[length++] = '.';
    }
    text[length] = '\0';
    return text;
}
