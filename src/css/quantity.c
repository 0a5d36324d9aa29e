/* The arithmetic of CSS. */
#include "css/quantity.h"

#include "css/scanner.h"

#include <math.h>
#include <string.h>

#define MAX_DEPTH 32

typedef struct {
    const char *at;
    double em;
    int depth;
} Reader;

static bool read_term(Reader *reader, Quantity *term);

static bool read_plain(Reader *reader, Quantity *plain)
{
    CssNumber number;
    if (!css_take_number(&reader->at, &number))
        return false;
    *plain = (Quantity){.value = number.value, .is_length = number.unit[0]};
    double pixels = 0, ems = number.value / 100;
    if (plain->is_length && number.unit[0] != '%' && !css_to_length(&number, &pixels, &ems))
        return false;
    if (plain->is_length)
        plain->value = pixels + ems * reader->em;
    return true;
}

static bool read_product(Reader *reader, Quantity *product)
{
    if (!read_term(reader, product))
        return false;
    for (bool divides; (divides = css_take_mark(&reader->at, '/')) || css_take_mark(&reader->at, '*');) {
        Quantity factor;
        if (!read_term(reader, &factor) || (factor.is_length && product->is_length != divides))
            return false;
        product->value = divides ? product->value / factor.value : product->value * factor.value;
        product->is_length ^= factor.is_length;
    }
    return true;
}

static bool read_sum(Reader *reader, Quantity *sum)
{
    if (!read_product(reader, sum))
        return false;
    for (;;) {
        const char *sign = css_skip(reader->at);
        if (*sign != '+' && *sign != '-')
            return true;
        /* Without spaces around it, a sign would belong to a number. */
        bool is_spaced = sign > reader->at && css_skip(sign + 1) > sign + 1;
        reader->at = sign + 1;
        Quantity term;
        if (!is_spaced || !read_product(reader, &term) || term.is_length != sum->is_length)
            return false;
        sum->value += *sign == '+' ? term.value : -term.value;
    }
}

static bool read_arguments(Reader *reader, const char *name, Quantity *result)
{
    bool is_min = !strcmp(name, "min"), is_max = !strcmp(name, "max"), is_clamp = !strcmp(name, "clamp");
    if (!read_sum(reader, result))
        return false;
    double first = result->value;
    int count = 1;
    for (Quantity next; css_take_mark(&reader->at, ','); count++) {
        if (!read_sum(reader, &next) || next.is_length != result->is_length)
            return false;
        result->value =
            is_min || (is_clamp && count == 2) ? fmin(result->value, next.value) : fmax(result->value, next.value);
    }
    if (is_clamp)
        result->value = fmax(result->value, first);
    return css_take_closing(&reader->at) &&
           (is_min || is_max || (is_clamp ? count == 3 : count == 1 && !strcmp(name, "calc")));
}

static bool read_term(Reader *reader, Quantity *term)
{
    char name[CSS_WORD_SIZE];
    bool is_bracket = reader->depth && css_take_mark(&reader->at, '(');
    if (!is_bracket && !css_take_function(&reader->at, name))
        return read_plain(reader, term);
    bool is_valid = ++reader->depth <= MAX_DEPTH && read_arguments(reader, is_bracket ? "calc" : name, term);
    reader->depth--;
    term->is_calculated = true;
    return is_valid;
}

bool quantity_take(const char **text, double em, Quantity *quantity)
{
    Reader reader = {.at = *text, .em = em};
    if (!read_term(&reader, quantity))
        return false;
    if (isnan(quantity->value))
        quantity->value = 0;
    *text = reader.at;
    return true;
}
