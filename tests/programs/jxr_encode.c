/* jxr_encode FORMAT WIDTH HEIGHT: turns rows of pixels into lossless JPEG XR. jxrlib's own tool cannot write 555. */
#include <JXRGlue.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    const PKPixelFormatGUID *guid;
    U32 size;
} formats[] = {
    {"bgr", &GUID_PKPixelFormat24bppBGR, 3},    {"bgra", &GUID_PKPixelFormat32bppBGRA, 4},
    {"gray", &GUID_PKPixelFormat8bppGray, 1},   {"555", &GUID_PKPixelFormat16bppRGB555, 2},
    {"565", &GUID_PKPixelFormat16bppRGB565, 2},
};

static U8 pixels[1 << 20], file[1 << 21];

static int encode(const PKPixelFormatGUID *guid, U32 size, I32 width, I32 height)
{
    CWMIStrCodecParam options = {.cfColorFormat = YUV_444,
                                 .bdBitDepth = BD_LONG,
                                 .uAlphaMode = size == 4 ? 3 : 0,
                                 .uiDefaultQPIndex = 1,
                                 .uiDefaultQPIndexAlpha = 1};
    struct WMPStream *stream = NULL;
    PKImageEncode *encoder = NULL;
    if (!fread(pixels, 1, sizeof pixels, stdin) || Failed(CreateWS_Memory(&stream, file, sizeof file)) ||
        Failed(PKImageEncode_Create_WMP(&encoder)) ||
        Failed(encoder->Initialize(encoder, stream, &options, sizeof options)) ||
        Failed(encoder->SetPixelFormat(encoder, *guid)) || Failed(encoder->SetSize(encoder, width, height)) ||
        Failed(encoder->WritePixels(encoder, (U32)height, pixels, (U32)width * size)))
        return EXIT_FAILURE;
    return fwrite(file, (size_t)encoder->WMP.nOffImage + (size_t)encoder->WMP.nCbImage, 1, stdout) ? EXIT_SUCCESS
                                                                                                   : EXIT_FAILURE;
}

int main(int count, char **words)
{
    for (size_t i = 0; count == 4 && i < sizeof formats / sizeof *formats; i++)
        if (strcmp(words[1], formats[i].name) == 0)
            return encode(formats[i].guid, formats[i].size, (I32)strtol(words[2], NULL, 10),
                          (I32)strtol(words[3], NULL, 10));
    return EXIT_FAILURE;
}
