/* GIF, through giflib. An animation gives its first frame. */
#include "image/codecs.h"

#include "base/error.h"
#include "base/thread.h"

#include <gif_lib.h>
#include <string.h>

static int read_bytes(GifFileType *gif, GifByteType *into, int wanted)
{
    RelumeBytes *rest = gif->UserData;
    size_t count = MIN((size_t)wanted, rest->size);
    memcpy(into, rest->data, count);
    rest->data += count;
    rest->size -= count;
    return (int)count;
}

static RelumeStatus fail(int code, const RelumeBytes *rest, RelumeError *error)
{
    if (code == D_GIF_ERR_NOT_ENOUGH_MEM)
        return FAIL_MEMORY(error);
    const char *cause = !rest->size ? "it ends too early" : GifErrorString(code);
    return FAIL(error, RELUME_ERR_BAD_DATA, "the GIF file is damaged: %s", cause ? cause : "it has no picture");
}

/* Reads up to the next frame, and notes which of its colours is transparent. */
static bool find_frame(GifFileType *gif, int *transparent)
{
    GifRecordType type = UNDEFINED_RECORD_TYPE;
    while (DGifGetRecordType(gif, &type) && type == EXTENSION_RECORD_TYPE) {
        int code;
        GifByteType *block;
        if (!DGifGetExtension(gif, &code, &block))
            return false;
        GraphicsControlBlock control;
        if (code == GRAPHICS_EXT_FUNC_CODE && block && DGifExtensionToGCB(block[0], block + 1, &control))
            *transparent = control.TransparentColor;
        while (block)
            if (!DGifGetExtensionNext(gif, &block))
                return false;
    }
    return type == IMAGE_DESC_RECORD_TYPE;
}

static bool read_rows(GifFileType *gif, int transparent, const Bitmap *rgba)
{
    static const struct {
        int first, step;
    } passes[] = {{0, 8}, {4, 8}, {2, 4}, {1, 2}, {0, 1}};
    const GifImageDesc *frame = &gif->Image;
    const ColorMapObject *map = frame->ColorMap ? frame->ColorMap : gif->SColorMap;
    uint32_t colors[256];
    for (int i = 0; i < 256; i++) {
        GifColorType color = map && i < map->ColorCount ? map->Colors[i] : (GifColorType){0};
        colors[i] = i == transparent ? 0 : 0xff000000 | color.Blue << 16 | color.Green << 8 | color.Red;
    }
    GifPixelType indices[RELUME_MAX_SIDE];
    for (int pass = frame->Interlace ? 0 : 4; pass < (frame->Interlace ? 4 : 5); pass++) {
        for (int y = passes[pass].first; y < frame->Height; y += passes[pass].step) {
            if (thread_is_interrupted() || !DGifGetLine(gif, indices, frame->Width))
                return false;
            Pixel *row = bitmap_at(rgba, frame->Left, frame->Top + y);
            for (int x = 0; x < frame->Width; x++)
                row[x] = colors[indices[x]];
        }
    }
    return true;
}

static RelumeStatus read_image(GifFileType *gif, Decoded *decoded, RelumeError *error)
{
    int transparent = NO_TRANSPARENT_COLOR;
    const GifImageDesc *frame = &gif->Image;
    if (!find_frame(gif, &transparent) || !DGifGetImageDesc(gif))
        return fail(gif->Error, gif->UserData, error);
    if (frame->Width < 1 || frame->Height < 1)
        return FAIL(error, RELUME_ERR_BAD_DATA, "the GIF file is damaged: its first frame is empty");
    /* As in browsers, the screen grows to hold the first frame. */
    int right = frame->Left + frame->Width, bottom = frame->Top + frame->Height;
    RelumeStatus status = decoded_init(decoded, MAX(gif->SWidth, right), MAX(gif->SHeight, bottom), error);
    if (!status)
        status = decoded_allocate_part(decoded, pixel_rect(frame->Left, frame->Top, right, bottom), error);
    if (status)
        return status;
    if (!read_rows(gif, transparent, &decoded->rgba))
        return fail(gif->Error, gif->UserData, error);
    decoded->has_alpha |= transparent != NO_TRANSPARENT_COLOR;
    decoded_note(decoded, frame->Interlace, "interlaced");
    decoded_note(decoded, true, "palette");
    decoded->is_animated = find_frame(gif, &transparent);
    return RELUME_OK;
}

RelumeStatus decode_gif(const RelumeBytes *file, Decoded *decoded, RelumeError *error)
{
    RelumeBytes rest = *file;
    int code = 0;
    GifFileType *gif = DGifOpen(&rest, read_bytes, &code);
    if (!gif)
        return fail(code, &rest, error);
    RelumeStatus status = read_image(gif, decoded, error);
    DGifCloseFile(gif, &code);
    return status;
}
