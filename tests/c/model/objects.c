/* The model's steps on hosts, displays, surfaces and blenders. */
#include "model.h"

static void adopt_made(const Expected *expected, const RelumeResult *result)
{
    Thing *made = expected->made;
    adopt(made, made->kind == DISPLAY   ? (void *)result->value.display
                : made->kind == SURFACE ? (void *)result->value.surface
                : made->kind == BLENDER ? (void *)result->value.blender
                                        : (void *)result->value.textures);
    if (made->kind == BLENDER && made->manager->parent == made)
        adopt(made->manager, relume_blender_textures(made->handle));
    else if (made->kind == BLENDER)
        CHECK(relume_blender_textures(made->handle) == made->manager->handle);
}

static Expected *expect_object(const char *name, Thing *parent, Kind kind)
{
    Expected *expected = expect(name, parent);
    expected->made = thing_add(kind, parent);
    expected->check = adopt_made;
    note(" makes %d", expected->made->number);
    return expected;
}

void connect_display(void)
{
    if (count_live(DISPLAY) >= 2)
        return;
    if (!world.host) {
        world.host = thing_add(HOST, NULL);
        world.host->handle = relume_host_create(NULL, NULL);
    }
    /* Pictures cross between the back ends too. */
    RelumeConnectOptions options = {.backend = count_live(DISPLAY) ? RELUME_BACKEND_CPU : world.backend};
    /* With these, textures are evicted all the time, or no frame fits on the device. */
    options.memory_budget = (uint64_t[]){0, 0, 1, 9 << 19}[roll(4)];
    relume_host_connect(world.host->handle, "headless", &options,
                        completion(expect_object("connect", world.host, DISPLAY)));
}

void create_surface(void)
{
    Thing *display = pick(DISPLAY, NULL);
    if (display && count_live(SURFACE) < 3)
        relume_display_create_surface(display->handle,
                                      &(RelumeSurfaceOptions){.width = SURFACE_WIDTH, .height = SURFACE_HEIGHT},
                                      completion(expect_object("createSurface", display, SURFACE)));
}

void create_manager(void)
{
    Thing *display = pick(DISPLAY, NULL);
    if (display && count_live(MANAGER) < 3)
        relume_display_create_textures(display->handle,
                                       completion(expect_object("createTextureManager", display, MANAGER)));
}

void create_blender(void)
{
    Thing *surface = pick(SURFACE, NULL);
    bool is_taken = surface && surface->blender && !has_ended(surface->blender);
    if (!surface || (is_taken && roll(8)))
        return;
    Thing *shared = roll(2) ? pick(MANAGER, roll(8) ? surface->parent : NULL) : NULL;
    Expected *expected = expect_object("createBlender", surface, BLENDER);
    Thing *blender = expected->made;
    blender->manager = shared ? shared : thing_add(MANAGER, blender);
    note(" with %d", blender->manager->number);
    if (!expected->status && shared && has_ended(shared))
        expected->status = RELUME_ERR_CLOSED;
    else if (!expected->status && (is_taken || (shared && shared->parent != surface->parent)))
        expected->status = RELUME_ERR_INVALID_ARGUMENT;
    if (expected->status)
        blender->ended = true;
    else
        surface->blender = blender;
    relume_surface_create_blender(surface->handle, &(RelumeBlenderOptions){.textures = shared ? shared->handle : NULL},
                                  completion(expected));
}

static void check_closed(const Expected *expected, const RelumeResult *result)
{
    (void)result;
    CHECK(expected->target->end_signals == 1 || world.depth > 0);
}

void close_object(void)
{
    Thing *object = pick((Kind)(DISPLAY + roll(4)), NULL);
    if (!object)
        return;
    Expected *expected = expect("close", object);
    expected->status = RELUME_OK;
    expected->is_close = true;
    expected->check = check_closed;
    object->ended = true;
    relume_object_close(object->handle, completion(expected));
    if (object->kind == DISPLAY)
        check_collected(object);
}

void lose_context(void)
{
    Thing *display = pick(DISPLAY, NULL);
    if (!display)
        return;
    display->losses++;
    relume_display_lose_context(display->handle, completion(expect("loseContext", display)));
}

void update_blender(void)
{
    Thing *blender = pick(BLENDER, NULL);
    if (!blender)
        return;
    Expected *expected = expect("update", blender);
    Scene scene;
    RelumeScene *built = scene_random(&scene, blender->manager, &expected->status);
    if (!expected->status)
        blender->scene = scene;
    relume_blender_update(blender->handle, built, completion(expected));
    relume_scene_release(built);
}

void read_blender(void)
{
    Thing *blender = pick(BLENDER, NULL);
    if (!blender)
        return;
    Expected *expected = expect("readPixels", blender);
    expected->image = image_draw(image_fill(SURFACE_WIDTH, SURFACE_HEIGHT, 0), &blender->scene);
    relume_blender_read_pixels(blender->handle, completion(expected));
}

void dispose_host(void)
{
    Thing *host = world.host;
    if (!host)
        return;
    note("\n%*sDispose of %d", 2 * world.depth, "", host->number);
    world.host = NULL;
    host->ended = true;
    relume_host_dispose(host->handle);
    check_collected(host);
    for (const Expected *call = world.calls; call < world.calls + world.call_count; call++)
        CHECK(call->completions == 1 || ancestor(call->target, HOST) != host);
}
