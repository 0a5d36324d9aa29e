/* The model's steps on critical pictures, and on the pictures that they give. */
#include "model.h"

static void note_critical(const Expected *expected, const RelumeResult *result)
{
    RelumeSize size = relume_critical_size(result->value.critical);
    CHECK(size.width == SURFACE_WIDTH && size.height == SURFACE_HEIGHT);
    expected->made->handle = result->value.critical;
    expected->made->delivered = true;
}

void capture(void)
{
    Thing *blender = pick(BLENDER, NULL);
    if (!blender)
        return;
    Expected *expected = expect("capture", blender);
    expected->made = thing_add(CRITICAL, ancestor(blender, DISPLAY));
    expected->made->image = image_draw(image_fill(SURFACE_WIDTH, SURFACE_HEIGHT, 0), &blender->scene);
    expected->check = note_critical;
    note(" makes %d", expected->made->number);
    relume_blender_capture(blender->handle, completion(expected));
}

static Thing *pick_noted(Kind kind, const char *name)
{
    Thing *thing = pick(kind, NULL);
    if (thing)
        note("\n%*s%s of %d", 2 * world.depth, "", name, thing->number);
    return thing;
}

static RelumeStatus status_of(const Thing *critical)
{
    return critical->ended ? RELUME_ERR_COLLECTED : RELUME_OK;
}

static void check_picture(const Thing *picture)
{
    RelumePixels pixels;
    CHECK(relume_picture_to_pixels(picture->handle, 1, NULL, &pixels, NULL) == RELUME_OK);
    image_check(picture->image, &pixels);
    relume_free(pixels.data);
}

static void keep_picture(RelumePicture *handle, const Image *image)
{
    Thing *picture = thing_add(PICTURE, NULL);
    picture->handle = handle;
    picture->image = image;
    note(" makes %d", picture->number);
    check_picture(picture);
}

static void sanitize_handle(const Thing *critical, RelumeCriticalPicture *handle)
{
    RelumeError error = {0};
    RelumePicture *picture = relume_critical_sanitize(handle, &error);
    CHECK(error.code == status_of(critical) && !picture == critical->ended);
    if (picture)
        keep_picture(picture, critical->image);
}

void sanitize(void)
{
    const Thing *critical = pick_noted(CRITICAL, "sanitize");
    if (critical)
        sanitize_handle(critical, critical->handle);
}

static void on_collection(RelumeCriticalPicture *handle, void *user)
{
    Thing *critical = user;
    note("\n%*scallback of %d", 2 * world.depth, "", critical->number);
    CHECK(critical->armed && !critical->ended);
    CHECK(has_ended(critical->parent) || ancestor(critical, HOST)->collections);
    critical->armed = false;
    critical->called = true;
    sanitize_handle(critical, handle);
    step_sometimes();
    step_sometimes();
}

void arm(void)
{
    Thing *critical = pick_noted(CRITICAL, "setCollectionCallback");
    if (!critical)
        return;
    /* With no callback it is disarmed, and a picture that is then dropped goes at once. */
    bool arms = roll(8);
    RelumeStatus status = arms && critical->called ? RELUME_ERR_COLLECTED : status_of(critical);
    CHECK(relume_critical_set_collection_callback(critical->handle, arms ? on_collection : NULL, critical, NULL) ==
          status);
    if (!status)
        critical->armed = arms;
}

void discard(void)
{
    Thing *critical = pick_noted(CRITICAL, "discardOwnership");
    if (!critical)
        return;
    CHECK(relume_critical_discard(critical->handle, NULL) == status_of(critical));
    critical->ended = true;
    critical->armed = false;
}

void drop_critical(void)
{
    Thing *critical = pick_noted(CRITICAL, "release");
    if (!critical)
        return;
    relume_critical_release(critical->handle);
    critical->handle = NULL;
    critical->ended |= !critical->armed;
}

void collect(void)
{
    Thing *host = world.host;
    if (!host)
        return;
    note("\n%*sCollect", 2 * world.depth, "");
    host->collections++;
    relume_host_collect_critical(host->handle);
    host->collections--;
    check_collected(host);
}

void replay(void)
{
    const Thing *picture = pick_noted(PICTURE, "replay");
    if (!picture)
        return;
    check_picture(picture);
    RelumeBytes file;
    CHECK(relume_picture_serialize(picture->handle, &file, NULL) == RELUME_OK);
    RelumePicture *copy = relume_picture_deserialize(file.data, file.size, NULL);
    relume_free(file.data);
    CHECK(copy);
    keep_picture(copy, picture->image);
}

void drop_picture(void)
{
    Thing *picture = pick_noted(PICTURE, "release");
    if (!picture)
        return;
    relume_picture_release(picture->handle);
    picture->handle = NULL;
}
