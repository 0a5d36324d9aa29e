/* Turning the bytes of an image or a picture into those of an image file. */
#include "convert.h"

#include "input.h"
#include "report.h"

#include <relume/relume.h>

#include <math.h>

static RelumeImage *decode_face(const RelumeBytes *file, int32_t face, RelumeError *error)
{
    RelumePixels pixels;
    if (relume_decode_image(file->data, file->size, face, &pixels, error))
        return NULL;
    RelumeImage *image = relume_image_from_pixels(&pixels, RELUME_SRGB, error);
    relume_free(pixels.data);
    return image;
}

static bool rasterise_image(const RelumeBytes *file, const Conversion *conversion, RelumePixels *pixels,
                            RelumeError *error)
{
    if (conversion->scale == 1)
        return !relume_decode_image(file->data, file->size, conversion->face, pixels, error);
    RelumeImage *image = conversion->face ? decode_face(file, conversion->face, error)
                                          : relume_image_decode(file->data, file->size, error);
    if (!image)
        return false;
    double width = fmax(round(relume_image_width(image) * conversion->scale), 1);
    double height = fmax(round(relume_image_height(image) * conversion->scale), 1);
    bool is_done = fmax(width, height) > RELUME_MAX_SIDE
                       ? fail(error, "at this scale it would be %.10gx%.10g pixels, past the limit of %d a side", width,
                              height, RELUME_MAX_SIDE)
                       : !relume_image_to_pixels(image, (int32_t)width, (int32_t)height, pixels, error);
    relume_image_release(image);
    return is_done;
}

static bool rasterise_picture(const RelumeBytes *file, const Conversion *conversion, RelumePixels *pixels,
                              RelumeError *error)
{
    if (conversion->face)
        return fail(error, "face %d was asked for, but a picture is not a cube map", conversion->face);
    RelumePicture *picture = relume_picture_deserialize(file->data, file->size, error);
    bool is_done = picture && !relume_picture_to_pixels(picture, conversion->scale, NULL, pixels, error);
    relume_picture_release(picture);
    return is_done;
}

bool convert(const RelumeBytes *file, const Conversion *conversion, RelumeBytes *result, RelumeError *error)
{
    RelumePixels pixels = {0};
    bool is_done = (input_is_picture(file) ? rasterise_picture : rasterise_image)(file, conversion, &pixels, error) &&
                   !relume_encode_image(&pixels, conversion->format, conversion->quality, result, error);
    relume_free(pixels.data);
    return is_done;
}
