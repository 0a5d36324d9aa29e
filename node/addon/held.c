/* Pictures, scenes, canvases and images that belong to JavaScript values, and end with them at the latest. */
#include "addon.h"

#include <stdlib.h>

/* Node runs finalisers only after a yield. So each time these grow by this much, dead values are looked for. */
#define SWEEP_STEP ((size_t)8 << 20)

/* Telling the engine takes a while, so it hears only of changes this large. */
#define REPORT_STEP (256 << 10)

static size_t memory_of(const Addon *addon)
{
    return relume_picture_memory() + addon->canvas_memory;
}

void report_memory(Addon *addon)
{
    size_t memory = memory_of(addon);
    int64_t change = (int64_t)memory - (int64_t)addon->reported_memory;
    if (memory < addon->swept_memory)
        addon->swept_memory = memory;
    if (llabs(change) < REPORT_STEP || addon->ending)
        return;
    addon->reported_memory = memory;
    napi_adjust_external_memory(addon->env, change, &(int64_t){0});
}

void held_recount(Held *held)
{
    held->addon->canvas_memory -= held->memory;
    held->addon->canvas_memory += held->memory = relume_canvas_memory(held->canvas) + relume_image_memory(held->image);
    report_memory(held->addon);
}

static void release_owned(const Held *held)
{
    relume_critical_release(held->critical);
    relume_picture_release(held->picture);
    relume_scene_release(held->scene);
    relume_canvas_destroy(held->canvas);
    relume_image_release(held->image);
}

void held_release(Held *held)
{
    if (!held->addon)
        return;
    if (held->callback) {
        relume_critical_set_collection_callback(held->critical, NULL, NULL, NULL);
        napi_delete_reference(held->addon->env, held->callback);
    }
    release_owned(held);
    end_loans(held->addon);
    held->addon->canvas_memory -= held->memory;
    LIST_REMOVE(held, link);
    *held = (Held){.value = held->value};
}

static void finalize(napi_env env, void *data, void *hint)
{
    (void)hint;
    Held *held = data;
    Addon *addon = held->addon;
    held_release(held);
    napi_delete_reference(env, held->value);
    free(held);
    if (addon)
        report_memory(addon);
}

static void sweep(Addon *addon)
{
    for (Held *held = LIST_FIRST(&addon->held), *next; held; held = next) {
        next = LIST_NEXT(held, link);
        napi_value value;
        if (napi_get_reference_value(addon->env, held->value, &value) == napi_ok && !value)
            held_release(held);
    }
    addon->swept_memory = memory_of(addon);
}

napi_value hold(Addon *addon, Held owned)
{
    napi_env env = addon->env;
    if (memory_of(addon) > addon->swept_memory + SWEEP_STEP)
        sweep(addon);

    Held *held = calloc(1, sizeof *held);
    napi_value value;
    if (!held || napi_create_external(env, held, finalize, NULL, &value) != napi_ok) {
        free(held);
        release_owned(&owned);
        return NULL;
    }
    *held = owned;
    held->addon = addon;
    napi_create_reference(env, value, 0, &held->value);
    LIST_INSERT_HEAD(&addon->held, held, link);
    held_recount(held);
    return value;
}

napi_value make_held(Addon *addon, RelumePicture *picture, RelumeCriticalPicture *critical)
{
    napi_env env = addon->env;
    napi_value value = hold(addon, (Held){.picture = picture, .critical = critical});
    if (!value)
        return NULL;
    RelumeSize size = critical ? relume_critical_size(critical)
                               : (RelumeSize){relume_picture_width(picture), relume_picture_height(picture), 1};
    return MAKE_OBJECT(env, {"held", value}, {"width", make_number(env, size.width)},
                       {"height", make_number(env, size.height)}, {"scale", make_number(env, size.scale)});
}

Held *get_held(napi_env env, napi_value value)
{
    void *held = NULL;
    napi_get_value_external(env, value, &held);
    return held;
}

RelumePicture *get_picture(napi_env env, napi_value value)
{
    const Held *held = get_held(env, value);
    return held ? held->picture : NULL;
}
