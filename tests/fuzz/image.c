/* Any bytes, read as an image, must give one that agrees with its description, or a coded error. */
#include "target.h"

#include "image/image.h"

#include <relume/image.h>

const char *allocator_options(void) __asm__("__asan_default_options");

/* Larger images are right to be slow, so they run out of memory. */
const char *allocator_options(void)
{
    return "allocator_may_return_null=1:max_allocation_size_mb=24";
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
