/* relume-jxr: decodes the JPEG XR pictures on its input, as jxr.h describes. Whatever goes wrong, it simply ends. */
#include "image/jxr.h"

#include <JXRGlue.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

/* Processor time for one picture: about twenty times what a small machine needs. */
#define LEAST_MICROSECONDS 500000
#define MICROSECONDS_PER_PIXEL 3

/* jxrlib reads ahead of the end of its data. */
#define PADDING 16384

static const struct {
    const PKPixelFormatGUID *name;
    size_t size;
} formats[] = {
    [JXR_RGB] = {&GUID_PKPixelFormat24bppBGR, 3},    [JXR_RGBA] = {&GUID_PKPixelFormat32bppBGRA, 4},
    [JXR_GRAY] = {&GUID_PKPixelFormat8bppGray, 1},   [JXR_565] = {&GUID_PKPixelFormat16bppRGB565, 2},
    [JXR_555] = {&GUID_PKPixelFormat16bppRGB555, 2},
};

static void limit_time(const JxrRequest *request)
{
    long long time = LEAST_MICROSECONDS + MICROSECONDS_PER_PIXEL * (long long)request->width * request->height;
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {time / 1000000, time % 1000000}}, NULL);
}

static bool is_format(const PKImageDecode *decoder, const PKPixelFormatGUID *name)
{
    return memcmp(&decoder->guidPixFormat, name, sizeof *name) == 0;
}

/* In place, and so from the end. */
static void widen(Pixel *pixels, size_t count, const JxrRequest *request, bool is_red_first)
{
    size_t size = formats[request->format].size;
    for (size_t i = count; i-- > 0;) {
        Pixel pixel = request->format == JXR_RGB ? 0xff000000 : 0;
        memcpy(&pixel, (uint8_t *)pixels + i * size, size);
        if (request->format <= JXR_RGBA && !is_red_first)
            pixel = (pixel & 0xff00ff00) | (pixel & 0xff) << 16 | (pixel >> 16 & 0xff);
        pixels[i] = pixel;
    }
}

static int decode_with(PKImageDecode *decoder, const JxrRequest *request, Pixel **pixels)
{
    const WmpDEMisc *parts = &decoder->WMP.wmiDEMisc;
    const CWMImageInfo *coded = &decoder->WMP.wmiI;
    bool is_red_first = request->format == JXR_RGB && is_format(decoder, &GUID_PKPixelFormat24bppRGB);
    if ((uint64_t)parts->uImageOffset + parts->uImageByteCount > request->size)
        return JXR_DAMAGED;
    if (coded->cWidth != (size_t)request->width || coded->cHeight != (size_t)request->height ||
        coded->oOrientation != O_NONE || !(is_red_first || is_format(decoder, formats[request->format].name)))
        return JXR_UNEXPECTED;
    size_t count = coded->cWidth * coded->cHeight;
    if (!(*pixels = calloc(count, sizeof(Pixel))))
        return JXR_NO_MEMORY;
    decoder->WMP.wmiSCP.uAlphaMode = request->format == JXR_RGBA ? 2 : 0;
    if (Failed(decoder->Copy(decoder, &(PKRect){0, 0, request->width, request->height}, (U8 *)*pixels,
                             (U32)((size_t)request->width * formats[request->format].size))))
        return JXR_DAMAGED;
    widen(*pixels, count, request, is_red_first);
    return JXR_DECODED;
}

static int decode(const JxrRequest *request, Pixel **pixels)
{
    uint8_t *file = calloc((size_t)request->size + PADDING, 1);
    struct WMPStream *stream = NULL;
    PKImageDecode *decoder = NULL;
    int verdict = JXR_NO_MEMORY;
    if (file && !Failed(CreateWS_Memory(&stream, file, (size_t)request->size + PADDING)) &&
        !Failed(PKImageDecode_Create_WMP(&decoder)))
        verdict = fread(file, 1, request->size, stdin) != request->size || Failed(decoder->Initialize(decoder, stream))
                      ? JXR_DAMAGED
                      : decode_with(decoder, request, pixels);
    free(file);
    return verdict;
}

int main(void)
{
    /* It leaves no core and no complaint, opens nothing, and takes its signals whatever its parent did with them. */
    FILE *answers = fdopen(fcntl(STDOUT_FILENO, F_DUPFD, STDERR_FILENO + 1), "wb");
    if (!answers)
        return EXIT_FAILURE;
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    prctl(PR_SET_DUMPABLE, 0);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0});
    sigset_t timer;
    sigemptyset(&timer);
    sigaddset(&timer, SIGPROF);
    signal(SIGPROF, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &timer, NULL);

    JxrRequest request;
    int verdict = fputc(JXR_DECODED, answers);
    while (fflush(answers) == 0 && verdict == JXR_DECODED && fread(&request, sizeof request, 1, stdin) == 1) {
        Pixel *pixels = NULL;
        limit_time(&request);
        fputc(verdict = decode(&request, &pixels), answers);
        if (verdict == JXR_DECODED)
            fwrite(pixels, sizeof(Pixel), (size_t)request.width * (size_t)request.height, answers);
        free(pixels);
    }
    return verdict;
}
