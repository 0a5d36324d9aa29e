/*
 * Fonts of the application's own. These need no host and may be used on any thread. A registered font serves every
 * canvas until the process ends, and hides any system font of the same family. docs/text.md says how fonts are chosen.
 */
#ifndef RELUME_FONTS_H
#define RELUME_FONTS_H

#include <relume/error.h>

#include <stdbool.h>

/* The largest font file, in bytes. */
#define RELUME_MAX_FONT_SIZE ((size_t)1 << 28)

/*
 * What a font is to be known as, in the terms of CSS's @font-face. A field that is NULL takes the font's own value. It
 * is read, with its strings, only during the call that takes it.
 */
typedef struct RelumeFontFace {
    const char *family; /* a plain name, without quotes */
    const char *weight; /* "normal", "bold", a number from 1 to 1000, or two numbers for a range */
    const char *style;  /* "normal", "italic" or "oblique" */
    uint64_t reserved[4];
} RelumeFontFace;

/*
 * Reads a TTF, OTF, WOFF or WOFF2 file, or all the faces of a collection, into memory. `face` may be NULL. It fails
 * with RELUME_ERR_IO for a file that cannot be read, and with RELUME_ERR_BAD_DATA for one that is not such a font.
 */
RELUME_API RelumeStatus relume_register_font(const char *path, const RelumeFontFace *face, RelumeError *error);

/* The same for a file's bytes, which it copies. */
RELUME_API RelumeStatus relume_register_font_data(const void *bytes, size_t size, const RelumeFontFace *face,
                                                  RelumeError *error);

/* Whether a font is registered or installed under this name. One that would only stand in for it does not count. */
RELUME_API bool relume_has_font_family(const char *family);

#endif
