/* Rasterising for canvases. */
#include "canvas/painter.h"

#include "base/error.h"

/* Threads that draw at the same moment need one each. */
#define MAX_SPARES 8

static struct {
    pthread_mutex_t lock;
    Offscreen *spares[MAX_SPARES];
    size_t count, users;
} shared = {.lock = PTHREAD_MUTEX_INITIALIZER};

static Offscreen *borrow(Painter *painter)
{
    pthread_mutex_lock(&shared.lock);
    shared.users += !painter->has_joined;
    painter->has_joined = true;
    Offscreen *spare = shared.count ? shared.spares[--shared.count] : NULL;
    pthread_mutex_unlock(&shared.lock);
    return spare ? spare : offscreen_create();
}

static void give_back(Offscreen *offscreen)
{
    pthread_mutex_lock(&shared.lock);
    bool is_kept = shared.count < MAX_SPARES;
    if (is_kept)
        shared.spares[shared.count++] = offscreen;
    pthread_mutex_unlock(&shared.lock);
    if (!is_kept)
        offscreen_destroy(offscreen);
}

RelumeStatus painter_draw(Painter *painter, const RelumePicture *picture, const Bitmap *target, bool is_new,
                          RelumeError *error)
{
    Offscreen *offscreen = borrow(painter);
    if (!offscreen)
        return FAIL_MEMORY(error);
    RelumeStatus status = offscreen_draw_over(offscreen, picture, target, is_new, error);
    give_back(offscreen);
    return status;
}

void painter_export(Painter *painter, const Bitmap *from, uint8_t *into, size_t stride)
{
    Offscreen *offscreen = borrow(painter);
    offscreen_export(offscreen, from, into, stride);
    if (offscreen)
        give_back(offscreen);
}

void painter_leave(Painter *painter)
{
    if (!painter->has_joined)
        return;
    painter->has_joined = false;
    pthread_mutex_lock(&shared.lock);
    if (--shared.users == 0)
        while (shared.count)
            offscreen_destroy(shared.spares[--shared.count]);
    pthread_mutex_unlock(&shared.lock);
}
