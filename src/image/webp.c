/* WebP, through libwebp. An animation gives its first frame. */
#include "image/codecs.h"

#include "base/error.h"
#include "base/thread.h"

#include <stdlib.h>
#include <string.h>
#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>

/* The decoder can be interrupted between pieces of this size. */
#define FEED_SIZE ((size_t)1 << 20)

static RelumeStatus fail_damaged(RelumeError *error)
{
    return FAIL(error, RELUME_ERR_BAD_DATA, "the WebP file is damaged or ends too early");
}

static RelumeStatus read_first_frame(const WebPDemuxer *container, const Bitmap *rgba, RelumeError *error)
{
    WebPIterator frame;
    if (!WebPDemuxGetFrame(container, 1, &frame))
        return fail_damaged(error);
    /* The demuxer has checked that the frame lies inside the canvas. */
    if (frame.width != rgba->width || frame.height != rgba->height)
        memset(rgba->pixels, 0, bitmap_area(rgba) * sizeof(Pixel));
    Pixel *corner = bitmap_at(rgba, frame.x_offset, frame.y_offset);
    size_t room = (bitmap_area(rgba) - (size_t)(corner - rgba->pixels)) * sizeof(Pixel);
    WebPIDecoder *decoder = WebPINewRGB(MODE_RGBA, (uint8_t *)corner, room, rgba->stride * (int)sizeof(Pixel));
    VP8StatusCode status = decoder ? VP8_STATUS_SUSPENDED : VP8_STATUS_OUT_OF_MEMORY;
    for (size_t fed = 0; status == VP8_STATUS_SUSPENDED && fed < frame.fragment.size && !thread_is_interrupted();) {
        fed = MIN(fed + FEED_SIZE, frame.fragment.size);
        status = WebPIUpdate(decoder, frame.fragment.bytes, fed);
    }
    WebPIDelete(decoder);
    WebPDemuxReleaseIterator(&frame);
    if (status == VP8_STATUS_OUT_OF_MEMORY)
        return FAIL_MEMORY(error);
    return status == VP8_STATUS_OK ? RELUME_OK : fail_damaged(error);
}

RelumeStatus decode_webp(const RelumeBytes *file, Decoded *decoded, RelumeError *error)
{
    WebPDemuxer *container = WebPDemux(&(WebPData){file->data, file->size});
    if (!container)
        return fail_damaged(error);
    RelumeStatus status = bitmap_init(&decoded->rgba, WebPDemuxGetI(container, WEBP_FF_CANVAS_WIDTH),
                                      WebPDemuxGetI(container, WEBP_FF_CANVAS_HEIGHT), error);
    if (!status)
        status = read_first_frame(container, &decoded->rgba, error);
    WebPChunkIterator exif;
    if (WebPDemuxGetChunk(container, "EXIF", 1, &exif)) {
        decoded->orientation = exif_orientation(exif.chunk.bytes, exif.chunk.size);
        WebPDemuxReleaseChunkIterator(&exif);
    }
    WebPDemuxDelete(container);
    return status;
}

RelumeStatus encode_webp(const RelumePixels *pixels, int quality, RelumeBytes *file, RelumeError *error)
{
    int width = pixels->width, height = pixels->height;
    if (width > WEBP_MAX_DIMENSION || height > WEBP_MAX_DIMENSION)
        return FAIL(error, RELUME_ERR_LIMIT, "the image is %dx%d; WebP holds at most %d pixels a side", width, height,
                    WEBP_MAX_DIMENSION);
    uint8_t *encoded = NULL;
    size_t size = quality == 100 ? WebPEncodeLosslessRGBA(pixels->data, width, height, width * 4, &encoded)
                                 : WebPEncodeRGBA(pixels->data, width, height, width * 4, (float)quality, &encoded);
    /* libwebp may have an allocator of its own. */
    uint8_t *data = size ? malloc(size) : NULL;
    if (data)
        *file = (RelumeBytes){memcpy(data, encoded, size), size};
    WebPFree(encoded);
    return data ? RELUME_OK : FAIL(error, RELUME_ERR_OUT_OF_MEMORY, "the image is too large for the WebP encoder");
}
