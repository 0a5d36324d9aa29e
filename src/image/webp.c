/* WebP, through libwebp. An animation gives its first frame. As in Chromium, an EXIF orientation is ignored. */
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

/* As in WebPBitstreamFeatures. */
#define LOSSLESS 2

/* Out of 100. */
#define LOSSLESS_EFFORT 70

/* Out of 6. It gives the bytes that Skia gives. */
#define LOSSY_METHOD 3

static RelumeStatus fail_damaged(RelumeError *error)
{
    return FAIL(error, RELUME_ERR_BAD_DATA, "the WebP file is damaged or ends too early");
}

/* Fills the decoded part, scaling the frame if that is smaller. */
static RelumeStatus read_pixels(WebPData frame, WebPDecoderConfig *config, const Decoded *decoded, RelumeError *error)
{
    const Bitmap *rgba = &decoded->rgba;
    Pixel *corner = bitmap_at(rgba, decoded->part.x0, decoded->part.y0);
    size_t room = (bitmap_area(rgba) - (size_t)(corner - rgba->pixels)) * sizeof(Pixel);
    config->output.colorspace = MODE_RGBA;
    config->output.is_external_memory = true;
    config->output.u.RGBA = (WebPRGBABuffer){(uint8_t *)corner, rgba->stride * (int)sizeof(Pixel), room};
    config->options.use_scaling = rgba->width < decoded->size.width || rgba->height < decoded->size.height;
    config->options.scaled_width = rgba->width;
    config->options.scaled_height = rgba->height;
    WebPIDecoder *decoder = WebPIDecode(NULL, 0, config);
    VP8StatusCode status = decoder ? VP8_STATUS_SUSPENDED : VP8_STATUS_OUT_OF_MEMORY;
    for (size_t fed = 0; status == VP8_STATUS_SUSPENDED && fed < frame.size && !thread_is_interrupted();) {
        fed = MIN(fed + FEED_SIZE, frame.size);
        status = WebPIUpdate(decoder, frame.bytes, fed);
    }
    WebPIDelete(decoder);
    if (status == VP8_STATUS_OUT_OF_MEMORY)
        return FAIL_MEMORY(error);
    return status == VP8_STATUS_OK ? RELUME_OK : fail_damaged(error);
}

/* libwebp scales by plain averaging, which at an uneven ratio turns fine stripes into moire. So it only halves. */
static PixelSize reduced_size(const Decoded *decoded)
{
    int reduction = decoded_reduction(decoded);
    return (PixelSize){decoded->size.width / reduction, decoded->size.height / reduction};
}

static RelumeStatus read_frame(const WebPIterator *frame, Decoded *decoded, RelumeError *error)
{
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config) ||
        WebPGetFeatures(frame->fragment.bytes, frame->fragment.size, &config.input) != VP8_STATUS_OK)
        return fail_damaged(error);
    bool is_lossless = config.input.format == LOSSLESS;
    decoded_note(decoded, true, is_lossless ? "lossless" : "lossy");
    decoded->has_alpha = frame->has_alpha;
    decoded->is_animated = frame->num_frames > 1;

    /* When libwebp scales, it weighs colour by alpha only in a lossless file, and takes the colour for straight. */
    bool scales_well = !frame->has_alpha || (is_lossless && !decoded->premultiplied);
    /* The demuxer has checked that the frame lies inside the canvas. */
    PixelRect part =
        pixel_rect(frame->x_offset, frame->y_offset, frame->x_offset + frame->width, frame->y_offset + frame->height);
    RelumeStatus status = frame->width < decoded->size.width || frame->height < decoded->size.height
                              ? decoded_allocate_part(decoded, part, error)
                              : decoded_allocate(decoded, scales_well ? reduced_size(decoded) : decoded->size, error);
    return status ? status : read_pixels(frame->fragment, &config, decoded, error);
}

/* Empty if there is none. The bytes are the file's. */
static WebPData find_chunk(const WebPDemuxer *container, const char *name)
{
    WebPChunkIterator found;
    WebPData chunk = WebPDemuxGetChunk(container, name, 1, &found) ? found.chunk : (WebPData){0};
    WebPDemuxReleaseChunkIterator(&found);
    return chunk;
}

RelumeStatus decode_webp(const RelumeBytes *file, Decoded *decoded, RelumeError *error)
{
    WebPDemuxer *container = WebPDemux(&(WebPData){file->data, file->size});
    if (!container)
        return fail_damaged(error);
    WebPData icc = find_chunk(container, "ICCP");
    RelumeStatus status = decoded_init(decoded, WebPDemuxGetI(container, WEBP_FF_CANVAS_WIDTH),
                                       WebPDemuxGetI(container, WEBP_FF_CANVAS_HEIGHT), error);
    if (!status && icc.size)
        status = profile_copy_icc(&decoded->profile, icc.bytes, icc.size, error);
    WebPIterator frame;
    if (!status) {
        status = WebPDemuxGetFrame(container, 1, &frame) ? read_frame(&frame, decoded, error) : fail_damaged(error);
        WebPDemuxReleaseIterator(&frame);
    }
    WebPDemuxDelete(container);
    return status;
}

/* The simple calls of libwebp would change the colour of transparent pixels, even in a lossless file. */
static bool write_image(const RelumePixels *pixels, int quality, WebPMemoryWriter *written)
{
    bool is_lossless = quality == 100;
    WebPConfig config;
    WebPPicture picture;
    if (!WebPConfigPreset(&config, WEBP_PRESET_DEFAULT, (float)(is_lossless ? LOSSLESS_EFFORT : quality)) ||
        !WebPPictureInit(&picture))
        return false;
    config.lossless = config.exact = picture.use_argb = is_lossless;
    config.method = is_lossless ? config.method : LOSSY_METHOD;
    picture.width = pixels->width;
    picture.height = pixels->height;
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = written;
    bool is_written = WebPPictureImportRGBA(&picture, pixels->data, pixels->width * 4) && WebPEncode(&config, &picture);
    WebPPictureFree(&picture);
    return is_written;
}

RelumeStatus encode_webp(const RelumePixels *pixels, int quality, RelumeBytes *file, RelumeError *error)
{
    int width = pixels->width, height = pixels->height;
    if (width > WEBP_MAX_DIMENSION || height > WEBP_MAX_DIMENSION)
        return FAIL(error, RELUME_ERR_LIMIT, "the image is %dx%d; WebP holds at most %d pixels a side", width, height,
                    WEBP_MAX_DIMENSION);
    WebPMemoryWriter written;
    WebPMemoryWriterInit(&written);
    /* libwebp may have an allocator of its own. */
    uint8_t *data = write_image(pixels, quality, &written) ? malloc(written.size) : NULL;
    if (data)
        *file = (RelumeBytes){memcpy(data, written.mem, written.size), written.size};
    WebPMemoryWriterClear(&written);
    return data ? RELUME_OK : FAIL(error, RELUME_ERR_OUT_OF_MEMORY, "the image is too large for the WebP encoder");
}
