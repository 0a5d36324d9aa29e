/* The machine's fonts. Fontconfig is not started until one of them is asked for. */
#pragma once

#include "text/family.h"

/* The best member of the family, or of one that stands in for it, with its file open. NULL if there is none. */
Typeface *system_match(const FontFamily *family, const Traits *traits);

/* The best typeface that has all these characters and is, or is not, in colour; its file is open. Or NULL. */
Typeface *system_fall_back(const uint32_t *characters, size_t count, bool is_color, hb_language_t language,
                           const Traits *traits);

bool system_has_family(const char *name);

/* Ends all its typefaces. It starts again if it is used again. */
void system_finish(void);
