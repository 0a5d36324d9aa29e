/* The names that the web gives keys, as UI Events lists them. */
#pragma once

#include <xkbcommon/xkbcommon.h>

#define KEY_TEXT_SIZE 64

/* A `key`. `character` gets what the symbol types, which may be nothing; the name may be that. */
const char *name_key(xkb_keysym_t symbol, uint32_t scancode, char character[KEY_TEXT_SIZE]);

/* A `code`, from one of Linux's. */
const char *name_code(uint32_t scancode);
