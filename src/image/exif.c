/* The EXIF orientation, through libexif. */
#include "image/codecs.h"

#include <libexif/exif-data.h>
#include <stdlib.h>
#include <string.h>

int exif_orientation(const uint8_t *block, size_t size)
{
    /* libexif wants the prefix, which JPEG has and PNG and WebP mostly lack. It reads no more than 64 KiB. */
    static const char prefix[6] = "Exif\0";
    size_t missing = size >= sizeof prefix && memcmp(block, prefix, sizeof prefix) == 0 ? 0 : sizeof prefix;
    size = MIN(size, 0xffff);
    uint8_t *whole = malloc(missing + size);
    if (!whole)
        return 0;
    memcpy(whole, prefix, missing);
    memcpy(whole + missing, block, size);
    ExifData *data = exif_data_new_from_data(whole, (unsigned)(missing + size));
    free(whole);
    if (!data)
        return 0;

    ExifEntry *entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    bool usable = entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2;
    int orientation = usable ? exif_get_short(entry->data, exif_data_get_byte_order(data)) : 0;
    exif_data_unref(data);
    return orientation <= 8 ? orientation : 0;
}
