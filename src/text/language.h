/* The language of a text, which steers shaping and fallback. */
#pragma once

#include <hb.h>
#include <stddef.h>

/* From a BCP 47 tag or a locale's name; NULL, or a tag that is not well formed, gives the process's. */
hb_language_t language_find(const char *tag);

/* The name under which fontconfig knows it. */
void language_to_fontconfig(hb_language_t language, char name[16]);

/* The language whose fonts to fall back on for Han characters, given the line that they are in. */
hb_language_t language_for_han(hb_language_t language, const uint32_t *line, size_t count);
