/* Spoiling CSS, for the tests of its parsers. */
#pragma once

#include "support.h"

/* A copy to free, with some bytes replaced by others that mean something to CSS. One of those ends the text. */
static inline char *mistype(uint64_t *seed, const char *css, int changes)
{
    static const char letters[] = "0199e.-+%,/*()'\"\\ #a\t\xff";
    char *copy = strdup(css);
    while (changes--) {
        uint32_t place = random_below(seed, (uint32_t)strlen(css));
        copy[place] = letters[random_below(seed, sizeof letters)];
    }
    return copy;
}
