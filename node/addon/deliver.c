/* Hands results and signals to the two JavaScript functions that receive them. */
#include "addon.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    Addon *addon;
    double number;
    ResultKind kind;
} PendingCall;

static void on_signal(const RelumeSignal *signal, void *user)
{
    const Addon *addon = user;
    napi_env env = addon->env;
    napi_handle_scope scope;
    if (!addon->ending && napi_open_handle_scope(env, &scope) == napi_ok) {
        call_back(env, addon->on_signal, make_handle(env, signal->object), make_string(env, signal_names[signal->kind]),
                  make_signal_value(env, signal));
        napi_close_handle_scope(env, scope);
    }
    if (signal->kind == RELUME_SIGNAL_CLOSED)
        relume_object_release(signal->object);
}

/* Connects every signal that the object has. */
static napi_value adopt(Addon *addon, RelumeObject *object, napi_value state)
{
    for (size_t kind = 0; kind < sizeof signal_names / sizeof signal_names[0]; kind++)
        relume_object_connect(object, (RelumeSignalKind)kind, on_signal, addon);
    return MAKE_OBJECT(addon->env, {"handle", make_handle(addon->env, object)}, {"state", state});
}

static napi_value make_info(napi_env env, const RelumeTextureInfo *info)
{
    return MAKE_OBJECT(env, {"width", make_number(env, info->width)}, {"height", make_number(env, info->height)},
                       {"scale", make_number(env, info->scale)}, {"format", make_string(env, info->format)},
                       {"levels", make_number(env, info->levels)});
}

static napi_value make_report(napi_env env, const RelumeReport *report)
{
    napi_value resources = NULL;
    napi_create_array(env, &resources);
    for (size_t i = 0; i < report->count; i++) {
        const RelumeResource *each = &report->resources[i];
        char owner[64];
        if (each->owner_kind)
            snprintf(owner, sizeof owner, "%s %" PRIu64, each->owner_kind, each->owner_id);
        napi_set_element(
            env, resources, (uint32_t)i,
            MAKE_OBJECT(env, {"kind", make_string(env, each->kind)}, {"id", make_number(env, (double)each->id)},
                        {"label", make_string(env, each->label)},
                        {"owner", make_string(env, each->owner_kind ? owner : NULL)},
                        {"bytes", make_number(env, (double)each->bytes)}, {"origin", make_string(env, each->origin)}));
    }
    return MAKE_OBJECT(env, {"deviceBytes", make_number(env, (double)report->device_bytes)},
                       {"backupBytesInMemory", make_number(env, (double)report->backup_bytes_in_memory)},
                       {"backupBytesOnDisk", make_number(env, (double)report->backup_bytes_on_disk)},
                       {"resources", resources});
}

static napi_value make_result_value(Addon *addon, ResultKind kind, const RelumeResult *result)
{
    napi_env env = addon->env;
    switch (kind) {
    case GIVES_DISPLAY:
        return adopt(addon, RELUME_OBJECT(result->value.display), make_display_state(env, result->value.display));
    case GIVES_SURFACE:
        return adopt(addon, RELUME_OBJECT(result->value.surface), make_surface_state(env, result->value.surface));
    case GIVES_BLENDER:
        return adopt(addon, RELUME_OBJECT(result->value.blender),
                     adopt(addon, RELUME_OBJECT(relume_blender_textures(result->value.blender)), NULL));
    case GIVES_SHARING_BLENDER:
        return adopt(addon, RELUME_OBJECT(result->value.blender), NULL);
    case GIVES_MANAGER:
        return adopt(addon, RELUME_OBJECT(result->value.textures), NULL);
    case GIVES_CRITICAL:
        return make_held(addon, NULL, relume_critical_retain(result->value.critical));
    case GIVES_REPORT:
        return make_report(env, result->value.report);
    case GIVES_TEXTURE:
        return make_number(env, (double)result->value.texture);
    case GIVES_INFO:
        return make_info(env, &result->value.info);
    case GIVES_PIXELS:
        return make_pixels(env, &result->value.pixels);
    case GIVES_DROPPED:
        return MAKE_OBJECT(env, {"dropped", make_boolean(env, result->value.dropped)});
    default:
        return NULL;
    }
}

static void on_result(const RelumeResult *result, void *user)
{
    PendingCall *call = user;
    Addon *addon = call->addon;
    napi_env env = addon->env;
    napi_handle_scope scope;
    if (!addon->ending && napi_open_handle_scope(env, &scope) == napi_ok) {
        const RelumeError *error = result->error.code ? &result->error : NULL;
        napi_value value = error ? NULL : make_result_value(addon, call->kind, result);
        if (!error && !value && call->kind != GIVES_NOTHING)
            error = &out_of_memory;
        call_back(env, addon->on_result, make_number(env, call->number), error ? make_error(env, error) : NULL, value);
        napi_close_handle_scope(env, scope);
    }
    if (call->kind == GIVES_PIXELS)
        relume_free(result->value.pixels.data);
    else if (call->kind == GIVES_CRITICAL)
        relume_critical_release(result->value.critical);
    else if (call->kind == GIVES_REPORT)
        relume_report_free(result->value.report);
    free(call);
}

RelumeCompletion begin_call(const Arguments *arguments, ResultKind kind)
{
    PendingCall *call = malloc(sizeof *call);
    if (!call) {
        throw_error(arguments->env, &out_of_memory);
        return (RelumeCompletion){0};
    }
    *call = (PendingCall){arguments->addon, get_number(arguments->env, arguments->values[0]), kind};
    return (RelumeCompletion){on_result, call};
}

napi_value end_call(const Arguments *arguments, RelumeCompletion done, RelumeStatus status)
{
    if (!status)
        return NULL;
    free(done.user);
    return throw_error(arguments->env, &out_of_memory);
}
