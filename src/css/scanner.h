/*
 * The tokens of CSS. Each `take` skips spaces and comments, and then moves `text` past what it wants. If that is not
 * there it returns false and leaves `text` alone.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Room for any keyword, unit or name of a function. */
#define CSS_WORD_SIZE 32

/* A number with its unit. */
typedef struct {
    double value; /* within the range of a float */
    char unit[8]; /* in lower case: empty for a plain number, and "%" for a percentage */
} CssNumber;

/* Past spaces and comments. */
const char *css_skip(const char *text);

static inline bool css_at_end(const char *text)
{
    return !*css_skip(text);
}

bool css_take_mark(const char **text, char mark);
/* A closing bracket, or the end of the text, which closes everything. */
bool css_take_closing(const char **text);
bool css_take_number(const char **text, CssNumber *number);

/* Both give UTF-8, with its case kept and its escapes undone, and fail if that does not fit in `size` with its zero. */
bool css_take_identifier(const char **text, char *name, size_t size);
bool css_take_string(const char **text, char *string, size_t size);

/* An identifier, in lower case. */
bool css_take_word(const char **text, char word[CSS_WORD_SIZE]);
/* This identifier, which is given in lower case and matches in any. */
bool css_take_keyword(const char **text, const char *keyword);
/* A function's name, in lower case, and its opening bracket. */
bool css_take_function(const char **text, char name[CSS_WORD_SIZE]);

/* False if it has no unit of angle. */
bool css_to_degrees(const CssNumber *number, double *degrees);
/* As `pixels` plus `ems` times the font's size. False unless it has a unit of length or is a plain zero. */
bool css_to_length(const CssNumber *number, double *pixels, double *ems);
