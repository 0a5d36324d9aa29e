/* A texture's source on its way from the caller to a worker, which turns it into content. */
#pragma once

#include "backend/cpu/bands.h"

#include <relume/textures.h>

/* A file of this size usually decodes within a frame's time. */
#define SOURCE_LARGE_FILE (256 << 10)

/* Zeroed, it is empty. It has one of a path, a file, raw RGBA and a picture. */
typedef struct {
    char *path;
    RelumeBytes file;
    Bitmap rgba;
    RelumePicture *picture;
    Crew crew; /* that draws the picture */
    bool only_atf;
} Source;

/* Checks the options, which may be NULL, and fills in their defaults. The label is left to the caller. */
RelumeStatus source_check_options(const RelumeTextureOptions *given, RelumeTextureOptions *options, RelumeError *error);

static inline PixelSize source_size_limit(const RelumeTextureOptions *options)
{
    return (PixelSize){options->max_width, options->max_height};
}

/* Checks and copies what the caller gave. */
RelumeStatus source_init(Source *source, const RelumeSource *given, RelumeError *error);
void source_finish(Source *source);

/* The memory that it keeps alive. */
size_t source_size(const Source *source);

/* Whether it is a file that is likely to take long. It may ask the file system. */
bool source_is_large(const Source *source);

/*
 * Reads and decodes, and empties the source. Blocks get their pixels too, unless their format is `kept`.
 * After a failure any content still needs releasing.
 */
RelumeStatus source_load(Source *source, const RelumeTextureOptions *options, ImageFormats kept, Content **content,
                         RelumeError *error);

/* A copy of `from` that can be patched. */
RelumeStatus source_copy_content(Content *from, bool mipmaps, Content **content, RelumeError *error);
