/* What shaping needs to know of Unicode, beyond what HarfBuzz and FriBidi tell. */
#pragma once

#include <hb.h>
#include <stdbool.h>
#include <stddef.h>

/* Below this lie no marks, joiners, emoji or right-to-left letters. */
#define FIRST_MARK 0x300

typedef enum {
    PRESENTS_ANY,
    PRESENTS_TEXT,  /* by a variation selector */
    PRESENTS_EMOJI, /* by a selector, a skin tone or a keycap */
    PRESENTS_EMOJI_BY_DEFAULT
} Presentation;

/* Line breaks become spaces, and other controls invisible. `characters` has room for `size`. Gives their count. */
size_t characters_decode(const char *text, size_t size, uint32_t *characters);

/* Whether it belongs to the character before it. */
bool character_extends(uint32_t character);

/* Whether it needs no glyph. */
bool character_is_ignorable(uint32_t character);

uint32_t character_to_upper(uint32_t character);

/* How many characters the first grapheme cluster has. It cuts one that is longer than any in real use. */
size_t cluster_length(const uint32_t *characters, size_t count);
#define MAX_CLUSTER 32

Presentation cluster_presentation(const uint32_t *cluster, size_t length);

/* Whether its letters join, and so cannot be spaced apart. */
bool script_is_cursive(hb_script_t script);
