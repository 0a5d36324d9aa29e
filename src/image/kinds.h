/* Telling a file's format by its content. */
#pragma once

#include "image/codecs.h"

typedef struct {
    const char *name;   /* for messages */
    const char *format; /* as in RelumeImageInfo */
    Decoder *decode;    /* NULL for ATF, which gives more than a bitmap */
} FileKind;

/* Fails for all that Relume does not read, and says what the file is instead if it can tell. */
RelumeStatus kind_of_file(const RelumeBytes *file, bool wants_atf, const FileKind **kind, RelumeError *error);
