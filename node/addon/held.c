/* Pictures and scenes that belong to JavaScript values, and end with them at the latest. */
#include "addon.h"

#include <stdlib.h>

/* Node runs finalisers only after a yield. So each time pictures grow by this much, dead values are looked for. */
#define SWEEP_STEP ((size_t)8 << 20)

void report_memory(Addon *addon)
{
    size_t memory = relume_picture_memory(), before = addon->reported_memory;
    addon->reported_memory = memory;
    if (memory < addon->swept_memory)
        addon->swept_memory = memory;
    if (memory != before && !addon->ending)
        napi_adjust_external_memory(addon->env, (int64_t)memory - (int64_t)before, &(int64_t){0});
}

static void release_owned(const Held *held)
{
    relume_critical_release(held->critical);
    relume_picture_release(held->picture);
    relume_scene_release(held->scene);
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
    addon->swept_memory = relume_picture_memory();
}

napi_value hold(Addon *addon, Held owned)
{
    napi_env env = addon->env;
    if (relume_picture_memory() > addon->swept_memory + SWEEP_STEP)
        sweep(addon);
    report_memory(addon);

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
                       {"height", make_number(env, size.height)});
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
