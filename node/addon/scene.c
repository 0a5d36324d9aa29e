/* Replays the numbers that a JavaScript SceneBuilder wrote into the C builder. */
#include "canvas.h"

#include <stdlib.h>

/* ../scene.ts has the same codes, and says what follows each. */
enum {
    TRANSFORM,
    SAMPLING,
    CLIP_RECT,
    OPACITY,
    POP,
    COLOR,
    TEXTURE,
    TEXTURE_PART,
    SPRITES,
    PICTURE,
    BLEND,
    FILTER,
    BACKDROP,
    SCENE,
    CLIP_PATH
};

/* NULL once the thread is being terminated. */
static napi_value attachment_at(napi_env env, napi_value attachments, double index)
{
    napi_value value = NULL;
    napi_get_element(env, attachments, (uint32_t)index, &value);
    return value;
}

/* The builder in JavaScript has copied the arrays, and nothing else can reach them. So many are not copied again. */
#define LEAST_LENT_SPRITES 2048

struct Loan {
    Addon *addon;
    napi_ref arrays[3];
    Loan *next;
};

/* On any thread. */
static void give_back(void *user)
{
    Loan *loan = user;
    _Atomic(Loan *) *ended = &loan->addon->ended_loans;
    for (loan->next = *ended; !atomic_compare_exchange_weak(ended, &loan->next, loan);)
        continue;
}

void end_loans(Addon *addon)
{
    for (Loan *loan = addon->ended_loans ? atomic_exchange(&addon->ended_loans, NULL) : NULL, *next; loan;
         loan = next) {
        next = loan->next;
        for (int i = 0; i < 3; i++)
            if (loan->arrays[i])
                napi_delete_reference(addon->env, loan->arrays[i]);
        free(loan);
    }
}

/* NULL if the arrays cannot be held. */
static Loan *begin_loan(Addon *addon, const napi_value arrays[3])
{
    Loan *loan = calloc(1, sizeof *loan);
    if (!loan)
        return NULL;
    loan->addon = addon;
    for (int i = 0; i < 3; i++) {
        if (is_defined(addon->env, arrays[i]) &&
            napi_create_reference(addon->env, arrays[i], 1, &loan->arrays[i]) != napi_ok) {
            give_back(loan);
            return NULL;
        }
    }
    return loan;
}

static void replay_sprites(Addon *addon, const double *n, napi_value attachments)
{
    napi_env env = addon->env;
    napi_value arrays[3];
    for (int i = 0; i < 3; i++)
        arrays[i] = attachment_at(env, attachments, n[1] + i);
    size_t numbers, unused;
    RelumeSprites sprites = {.transforms = get_array(env, arrays[0], &numbers),
                             .sources = get_array(env, arrays[1], &unused),
                             .tints = get_array(env, arrays[2], &unused)};
    sprites.count = numbers / 6;
    Loan *loan = sprites.count >= LEAST_LENT_SPRITES ? begin_loan(addon, arrays) : NULL;
    if (loan)
        relume_builder_lend_sprites(addon->builder, to_texture_id(n[0]), &sprites, give_back, loan);
    else
        relume_builder_add_sprites(addon->builder, to_texture_id(n[0]), &sprites);
}

/* Returns how many numbers the operation took. */
static size_t replay_one(Addon *addon, int code, const double *n, napi_value attachments)
{
    RelumeBuilder *builder = addon->builder;
    switch (code) {
    case TRANSFORM:
        relume_builder_push_transform(builder, n[0], n[1], n[2], n[3], n[4], n[5]);
        return 6;
    case SAMPLING:
        relume_builder_push_sampling(builder, (RelumeSampling)n[0]);
        return 1;
    case CLIP_RECT:
        relume_builder_push_clip_round_rect(builder, (RelumeRect){n[0], n[1], n[2], n[3]}, n[4]);
        return 5;
    case OPACITY:
        relume_builder_push_opacity(builder, n[0]);
        return 1;
    case COLOR:
        relume_builder_add_color(builder, (RelumeColor)n[0]);
        return 1;
    case TEXTURE:
        relume_builder_add_texture_rect(builder, to_texture_id(n[0]), (RelumeRect){n[1], n[2], n[3], n[4]}, NULL);
        return 5;
    case TEXTURE_PART:
        relume_builder_add_texture_rect(builder, to_texture_id(n[0]), (RelumeRect){n[1], n[2], n[3], n[4]},
                                        &(RelumeRect){n[5], n[6], n[7], n[8]});
        return 9;
    case SPRITES:
        replay_sprites(addon, n, attachments);
        return 2;
    case PICTURE:
        relume_builder_add_picture(builder, get_picture(addon->env, attachment_at(addon->env, attachments, n[0])), n[1],
                                   n[2]);
        return 3;
    case BLEND:
        relume_builder_push_blend(builder, (RelumeBlend)n[0]);
        return 1;
    case FILTER:
    case BACKDROP: {
        char *filter = get_string(addon->env, attachment_at(addon->env, attachments, n[0]));
        (code == FILTER ? relume_builder_push_filter : relume_builder_add_backdrop_filter)(builder, filter);
        free(filter);
        return 1;
    }
    case SCENE: {
        const Held *held = get_held(addon->env, attachment_at(addon->env, attachments, n[0]));
        relume_builder_add_scene(builder, held ? held->scene : NULL);
        return 1;
    }
    case CLIP_PATH: {
        RelumePath *path = replay_path(addon->env, attachment_at(addon->env, attachments, n[0]));
        relume_builder_push_clip_path(builder, path, (RelumeFillRule)n[1]);
        relume_path_destroy(path);
        return 2;
    }
    default:
        relume_builder_pop(builder);
        return 0;
    }
}

RelumeScene *replay_scene(Addon *addon, napi_value numbers, napi_value attachments)
{
    end_loans(addon); /* a loop that never yields comes nowhere else */
    size_t count;
    const double *all = get_array(addon->env, numbers, &count);
    for (size_t at = 0; at < count; at++)
        at += replay_one(addon, (int)all[at], all + at + 1, attachments);
    RelumeError error;
    RelumeScene *scene = relume_builder_build(addon->builder, &error);
    if (!scene)
        throw_error(addon->env, &error);
    return scene;
}

static napi_value compile_scene(napi_env env, napi_callback_info info)
{
    Arguments arguments = get_arguments(env, info);
    RelumeScene *scene = replay_scene(arguments.addon, arguments.values[0], arguments.values[1]);
    if (!scene)
        return NULL;
    napi_value held = hold(arguments.addon, (Held){.scene = scene});
    return held ? held : throw_error(env, &out_of_memory);
}

static napi_value check_filter(napi_env env, napi_callback_info info)
{
    char *css = get_string(env, get_arguments(env, info).values[0]);
    RelumeError error;
    RelumeStatus status = relume_check_filter(css, &error);
    free(css);
    return status ? throw_error(env, &error) : NULL;
}

void export_scene_calls(napi_env env, napi_value exports)
{
    export_function(env, exports, "compileScene", compile_scene);
    export_function(env, exports, "checkFilter", check_filter);
}
