/* The tokens of CSS Syntax 3. */
#include "css/scanner.h"

#include "base/decimal.h"
#include "base/macros.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

/* Where the bytes of a name or a string go. Its length counts those that did not fit. */
typedef struct {
    char *bytes;
    size_t size, length;
} Sink;

static bool is_newline(char letter)
{
    return letter == '\n' || letter == '\r' || letter == '\f';
}

static bool is_space(char letter)
{
    return letter == ' ' || letter == '\t' || is_newline(letter);
}

static char lower(char letter)
{
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

static bool is_letter(char letter)
{
    return (lower(letter) >= 'a' && lower(letter) <= 'z') || letter == '_' || (letter & 0x80);
}

static bool is_escape(const char *at)
{
    return at[0] == '\\' && !is_newline(at[1]);
}

static int hex_value(char letter)
{
    letter = lower(letter);
    return letter >= '0' && letter <= '9' ? letter - '0' : letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1;
}

static const char *past_one_space(const char *at)
{
    return at[0] == '\r' && at[1] == '\n' ? at + 2 : at + is_space(*at);
}

static void put(Sink *sink, char byte)
{
    if (sink->length < sink->size)
        sink->bytes[sink->length] = byte;
    sink->length++;
}

static bool terminate(Sink *sink)
{
    put(sink, '\0');
    return sink->length <= sink->size;
}

static void put_code_point(Sink *sink, uint32_t code)
{
    if (!code || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
        code = 0xfffd;
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    put(sink, (char)(leads[more] | code >> 6 * more));
    while (more--)
        put(sink, (char)(0x80 | (code >> 6 * more & 0x3f)));
}

/* Copies one byte or one escape, and gives what follows it. */
static const char *copy_one(const char *at, Sink *sink)
{
    if (*at != '\\' || (*++at && hex_value(*at) < 0)) {
        put(sink, *at);
        return at + 1;
    }
    uint32_t code = 0;
    for (int count = 0; count < 6 && hex_value(*at) >= 0; count++)
        code = code * 16 + (uint32_t)hex_value(*at++);
    put_code_point(sink, code);
    return past_one_space(at);
}

static bool starts_name(const char *at)
{
    at += *at == '-';
    return is_letter(*at) || is_escape(at) || *at == '-';
}

/* What follows the name that starts right here, or NULL. */
static const char *read_name(const char *at, char *name, size_t size)
{
    if (!starts_name(at))
        return NULL;
    Sink sink = {name, size, 0};
    while (is_letter(*at) || (*at >= '0' && *at <= '9') || *at == '-' || is_escape(at))
        at = copy_one(at, &sink);
    return terminate(&sink) ? at : NULL;
}

static const char *read_word(const char *at, char *word, size_t size)
{
    at = read_name(at, word, size);
    for (; at && *word; word++)
        *word = lower(*word);
    return at;
}

static bool move_if(bool found, const char **text, const char *after)
{
    if (found)
        *text = after;
    return found;
}

const char *css_skip(const char *text)
{
    for (;;) {
        while (is_space(*text))
            text++;
        if (text[0] != '/' || text[1] != '*')
            return text;
        const char *end = strstr(text + 2, "*/");
        text = end ? end + 2 : text + strlen(text);
    }
}

bool css_take_mark(const char **text, char mark)
{
    const char *at = css_skip(*text);
    return move_if(*at == mark, text, at + 1);
}

bool css_take_closing(const char **text)
{
    return css_take_mark(text, ')') || css_at_end(*text);
}

bool css_take_number(const char **text, CssNumber *number)
{
    const char *at = css_skip(*text);
    double value;
    if (!decimal_take(&at, &value))
        return false;
    *number = (CssNumber){.value = CLAMP(value, -FLT_MAX, FLT_MAX)};
    if (*at == '%')
        number->unit[0] = *at++;
    else if (starts_name(at))
        at = read_word(at, number->unit, sizeof number->unit);
    return move_if(at, text, at);
}

bool css_take_identifier(const char **text, char *name, size_t size)
{
    const char *after = read_name(css_skip(*text), name, size);
    return move_if(after && *after != '(', text, after);
}

bool css_take_string(const char **text, char *string, size_t size)
{
    const char *at = css_skip(*text);
    char quote = *at++;
    if (quote != '"' && quote != '\'')
        return false;
    Sink sink = {string, size, 0};
    while (*at && *at != quote) {
        if (is_newline(*at))
            return false;
        at = at[0] == '\\' && (!at[1] || is_newline(at[1])) ? past_one_space(at + 1) : copy_one(at, &sink);
    }
    return move_if(terminate(&sink), text, at + (*at == quote));
}

bool css_take_word(const char **text, char word[CSS_WORD_SIZE])
{
    const char *after = read_word(css_skip(*text), word, CSS_WORD_SIZE);
    return move_if(after && *after != '(', text, after);
}

bool css_take_keyword(const char **text, const char *keyword)
{
    const char *at = *text;
    char word[CSS_WORD_SIZE];
    bool found = css_take_word(&at, word) && !strcmp(word, keyword);
    return move_if(found, text, at);
}

bool css_take_function(const char **text, char name[CSS_WORD_SIZE])
{
    const char *after = read_word(css_skip(*text), name, CSS_WORD_SIZE);
    return after && move_if(*after == '(', text, after + 1);
}

bool css_to_degrees(const CssNumber *number, double *degrees)
{
    static const struct {
        const char *name;
        double degrees;
    } units[] = {{"deg", 1}, {"grad", 0.9}, {"rad", 180 / M_PI}, {"turn", 360}};

    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (!strcmp(number->unit, units[i].name)) {
            *degrees = number->value * units[i].degrees;
            return true;
        }
    }
    return false;
}

bool css_to_length(const CssNumber *number, double *pixels, double *ems)
{
    /* The units that depend on a font's shapes have the sizes that CSS gives them where those are unknown. */
    static const struct {
        const char *name;
        double pixels, ems;
    } units[] = {{"px", 1, 0},         {"em", 0, 1},         {"pt", 96 / 72.0, 0}, {"pc", 16, 0},  {"in", 96, 0},
                 {"cm", 96 / 2.54, 0}, {"mm", 96 / 25.4, 0}, {"q", 96 / 101.6, 0}, {"rem", 16, 0}, {"ex", 0, 0.5},
                 {"ch", 0, 0.5},       {"ic", 0, 1},         {"cap", 0, 0.7},      {"lh", 0, 1.2}};

    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (!strcmp(number->unit, units[i].name)) {
            *pixels = number->value * units[i].pixels;
            *ems = number->value * units[i].ems;
            return true;
        }
    }
    *pixels = *ems = 0;
    return !number->unit[0] && number->value == 0;
}
