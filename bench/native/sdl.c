/* SDL2's software and OpenGL renderers, which draw images. */
#include "painter.h"

#include <SDL.h>
#include <SDL_opengl.h>
#include <math.h>
#include <stdlib.h>

typedef struct Sdl {
    RelumeColor background;
    SDL_Surface *surface; /* for the software renderer */
    bool has_video;       /* these four are for OpenGL */
    SDL_Window *window;
    void (*gl_finish)(void);
    const GLubyte *(*gl_get_string)(GLenum name);
    SDL_Renderer *renderer;
    SDL_Texture **textures;
} Sdl;

static const char *upload(Sdl *sdl, const Setup *setup)
{
    sdl->background = setup->background;
    if (!sdl->renderer)
        return SDL_GetError();
    if (!(sdl->textures = calloc(setup->image_count + 1, sizeof(SDL_Texture *))))
        return "out of memory";
    for (size_t i = 0; i < setup->image_count; i++) {
        const RelumePixels *pixels = &setup->images[i];
        SDL_Surface *rgba = SDL_CreateRGBSurfaceWithFormatFrom(pixels->data, pixels->width, pixels->height, 32,
                                                               4 * pixels->width, SDL_PIXELFORMAT_RGBA32);
        /* The frame's own order, for which the software renderer has its quickest blitters. */
        SDL_Surface *argb = SDL_ConvertSurfaceFormat(rgba, SDL_PIXELFORMAT_ARGB8888, 0);
        sdl->textures[i] = SDL_CreateTextureFromSurface(sdl->renderer, argb);
        SDL_FreeSurface(argb);
        SDL_FreeSurface(rgba);
        if (SDL_SetTextureBlendMode(sdl->textures[i], SDL_BLENDMODE_BLEND))
            return SDL_GetError();
    }
    return NULL;
}

static const char *init_software(void *self, const Setup *setup)
{
    Sdl *sdl = self;
    sdl->surface = SDL_CreateRGBSurfaceWithFormat(0, setup->width, setup->height, 32, SDL_PIXELFORMAT_XRGB8888);
    sdl->renderer = SDL_CreateSoftwareRenderer(sdl->surface);
    return upload(sdl, setup);
}

static const char *init_gl(void *self, const Setup *setup)
{
    Sdl *sdl = self;
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_VIDEODRIVER, "offscreen");
    SDL_SetHint(SDL_HINT_RENDER_DRIVER, "opengl");
    SDL_SetHint(SDL_HINT_RENDER_BATCHING, "1"); /* naming a driver turns it off */
    if (SDL_InitSubSystem(SDL_INIT_VIDEO))
        return SDL_GetError();
    sdl->has_video = true;
    if (!(sdl->window = SDL_CreateWindow("", 0, 0, setup->width, setup->height, SDL_WINDOW_OPENGL)))
        return SDL_GetError();
    sdl->renderer = SDL_CreateRenderer(sdl->window, -1, SDL_RENDERER_ACCELERATED);
    *(void **)&sdl->gl_finish = SDL_GL_GetProcAddress("glFinish");
    *(void **)&sdl->gl_get_string = SDL_GL_GetProcAddress("glGetString");
    return upload(sdl, setup);
}

static void finish(void *self)
{
    Sdl *sdl = self;
    free(sdl->textures);
    if (sdl->renderer)
        SDL_DestroyRenderer(sdl->renderer);
    if (sdl->window)
        SDL_DestroyWindow(sdl->window);
    if (sdl->has_video)
        SDL_QuitSubSystem(SDL_INIT_VIDEO);
    SDL_FreeSurface(sdl->surface);
}

/* SDL takes an angle and a size, so a turned image has to be scaled alike both ways. */
static void draw_batch(const Sdl *sdl, const Batch *batch)
{
    SDL_Texture *texture = sdl->textures[batch->image];
    int width, height;
    SDL_QueryTexture(texture, NULL, NULL, &width, &height);
    SDL_SetTextureScaleMode(texture, batch->placing == ON_WHOLE_PIXELS ? SDL_ScaleModeNearest : SDL_ScaleModeLinear);
    for (const float *m = batch->transforms; m < batch->transforms + 6 * batch->count; m += 6) {
        if (batch->placing == TURNED) {
            float scale = sqrtf(m[0] * m[0] + m[1] * m[1]);
            SDL_FRect place = {m[4], m[5], scale * (float)width, scale * (float)height};
            SDL_RenderCopyExF(sdl->renderer, texture, NULL, &place, atan2f(m[1], m[0]) * 180 / M_PI,
                              &(SDL_FPoint){0, 0}, SDL_FLIP_NONE);
        } else {
            SDL_FRect place = {m[4], m[5], m[0] * (float)width, m[3] * (float)height};
            SDL_RenderCopyF(sdl->renderer, texture, NULL, &place);
        }
    }
}

static void issue(void *self, const Frame *frame)
{
    const Sdl *sdl = self;
    RelumeColor color = sdl->background;
    SDL_SetRenderDrawColor(sdl->renderer, color >> 24, color >> 16 & 255, color >> 8 & 255, color & 255);
    SDL_RenderClear(sdl->renderer);
    for (size_t i = 0; i < frame->batch_count; i++)
        draw_batch(sdl, &frame->batches[i]);
}

static const char *flush(void *self)
{
    const Sdl *sdl = self;
    if (SDL_RenderFlush(sdl->renderer))
        return SDL_GetError();
    if (sdl->gl_finish)
        sdl->gl_finish();
    return NULL;
}

static const char *read_pixels(void *self, const RelumePixels *into)
{
    SDL_Renderer *renderer = ((Sdl *)self)->renderer;
    bool failed = SDL_RenderReadPixels(renderer, NULL, SDL_PIXELFORMAT_RGBA32, into->data, 4 * into->width);
    return failed ? SDL_GetError() : NULL;
}

static const char *device(void *self)
{
    return (const char *)((Sdl *)self)->gl_get_string(GL_RENDERER);
}

const Painter sdl_painter = {
    "sdl", sizeof(Sdl), init_software, finish, .issue = issue, .wait = flush, .read = read_pixels,
};

const Painter sdl_gl_painter = {
    "sdl-gl", sizeof(Sdl), init_gl, finish, .issue = issue, .wait = flush, .read = read_pixels, .device = device,
};
