/* Compresses an image's levels without loss, for a backup of content that came from no file. */
#pragma once

#include "image/image.h"

/* Both stop early, with an error, if the thread is interrupted. */
RelumeStatus pack_image(const Image *image, RelumeBytes *packed, RelumeError *error);

/* The image has its shape and its storage. */
RelumeStatus unpack_image(RelumeBytes packed, const Image *image, RelumeError *error);
