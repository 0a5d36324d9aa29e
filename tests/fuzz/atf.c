/* Any bytes, read as an ATF file, must give levels of the right sizes or a coded error. */
#include "target.h"

#include "image/atf.h"
#include "image/jxr.h"

#include <stdlib.h>
#include <string.h>

/* Larger images are right to be slow. Those past the limit are still tried. */
#define MAX_SIDE_LOG2 8

RelumeStatus repeat_records(JxrPicture *pictures, size_t count, RelumeError *error) __asm__("__wrap_jxr_decode");

/* The linker puts this in place of jxr_decode. A process for each input would leave no time for Relume's own code. */
RelumeStatus repeat_records(JxrPicture *pictures, size_t count, RelumeError *error)
{
    for (JxrPicture *picture = pictures; picture < pictures + count; picture++) {
        const JxrRequest *request = &picture->request;
        RelumeStatus status = bitmap_init(&picture->pixels, request->width, request->height, error);
        if (status)
            return status;
        for (size_t i = 0; i < bitmap_area(&picture->pixels); i++)
            picture->pixels.pixels[i] = request->size ? picture->file[i % request->size] * 0x9e3779b1U : 0;
    }
    return RELUME_OK;
}

static void try_face(const RelumeBytes *file, int face)
{
    Image image = {0};
    RelumeError error = {0};
    RelumeStatus status = decode_atf(file, face, &image, &error);
    require(status ? error.code == status && error.message[0] : image.level_count > 0);
    for (int level = 0; level < image.level_count && !status; level++) {
        Bitmap copy = {0};
        require(image_copy_level(&image, level, &copy, NULL) == RELUME_OK);
        require(copy.width == MAX(image.levels->bitmap.width >> level, 1) &&
                copy.height == MAX(image.levels->bitmap.height >> level, 1));
        bitmap_finish(&copy);
    }
    if (!status)
        describe_atf(file, &(RelumeImageInfo){0});
    image_finish(&image);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    size_t start = size > 6 && bytes[6] == 0xff ? 12 : 6;
    int longest = size > start + 2 ? MAX(bytes[start + 1], bytes[start + 2]) : 0;
    if (size < strlen("ATF") || (longest > MAX_SIDE_LOG2 && longest < IMAGE_MAX_LEVELS))
        return 0;
    RelumeBytes file = {malloc(size), size};
    memcpy(file.data, bytes, size);
    try_face(&file, 5);
    /* Again, with the header's length made to fit. */
    for (size_t i = 0; i < 3 && size >= start; i++)
        file.data[start - 1 - i] = (uint8_t)((size - start) >> 8 * i);
    try_face(&file, 0);
    free(file.data);
    return 0;
}
