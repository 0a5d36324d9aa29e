/* The parts of a picture's images that it can draw. Its file gets only those, so what was cropped away stays private.
 */
#pragma once

#include "base/map.h"
#include "picture/picture.h"

/* Zeroed, it is empty. */
typedef struct {
    Map parts; /* a content's id, to its Parts */
    Map seen;  /* pictures and their child scenes */
} Crops;

typedef void ByteSink(void *user, const void *bytes, size_t size);

/* These two are false when memory has run out. */
bool crops_find(Crops *crops, const RelumePicture *picture);

/* Gives the storage of every level of an open content, with zeros for the texels or blocks that nothing draws. */
bool crops_copy_levels(const Crops *crops, const Content *content, ByteSink *sink, void *user);

void crops_finish(Crops *crops);
