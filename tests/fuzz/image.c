/* Any bytes, read as an image, must give one that agrees with its description, or a coded error. */
#include "target.h"

#include "base/error.h"
#include "image/image.h"

#include <relume/image.h>

#define MAX_PIXELS 65536

RelumeStatus check_any_size(int64_t width, int64_t height, const char *what,
                            RelumeError *error) __asm__("__real_bitmap_check_size");
RelumeStatus check_small_size(int64_t width, int64_t height, const char *what,
                              RelumeError *error) __asm__("__wrap_bitmap_check_size");

/* The linker puts this in place of bitmap_check_size. Larger images are right to be slow, and would take all the time.
 */
RelumeStatus check_small_size(int64_t width, int64_t height, const char *what, RelumeError *error)
{
    RelumeStatus status = check_any_size(width, height, what, error);
    return status || width * height <= MAX_PIXELS ? status : FAIL(error, RELUME_ERR_LIMIT, "too large to fuzz");
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    RelumeError error = {0};
    Image first_frame = {0};
    image_decode(&(RelumeBytes){(uint8_t *)bytes, size}, &(DecodeOptions){.max_size = {5, 5}}, &first_frame, NULL);
    image_finish(&first_frame);
    RelumeImageInfo info;
    if (relume_image_describe(bytes, size, &info, &error)) {
        require(error.code && error.message[0]);
        return 0;
    }
    RelumeImage *image = relume_image_decode(bytes, size, &error);
    require(image ? relume_image_width(image) == info.width && relume_image_height(image) == info.height
                  : error.code == RELUME_ERR_OUT_OF_MEMORY);
    relume_image_release(image);
    return 0;
}
