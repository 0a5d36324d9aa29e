/* The Adobe Texture Format. */
#pragma once

#include "image/image.h"

#include <relume/image.h>

/* The image is empty but for `premultiplied`. After a failure it still needs finishing. */
RelumeStatus decode_atf(const RelumeBytes *file, int face, Image *image, RelumeError *error);

/* For a file that has been decoded: sets the faces, the alpha and the detail. */
void describe_atf(const RelumeBytes *file, RelumeImageInfo *info);
