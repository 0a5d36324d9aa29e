/* Hands results and signals to the JavaScript functions that receive them. */
#include "addon.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Addon *addon;
    double number;
    ResultKind kind;
} PendingCall;

void deliver_plain_results(Addon *addon)
{
    size_t count = addon->plain_count;
    addon->plain_count = 0;
    napi_handle_scope scope;
    if (count && !addon->ending && napi_open_handle_scope(addon->env, &scope) == napi_ok) {
        call_back(addon->env, addon->on_plain_results, make_number(addon->env, (double)count), NULL, NULL);
        napi_close_handle_scope(addon->env, scope);
    }
}

/* Its letters as the digits of a number. */
static double encode_name(const char *name)
{
    double number = 0;
    for (size_t i = strlen(name); i-- > 0;)
        number = number * 128 + name[i];
    return number;
}

static void add_plain_result(const PendingCall *call, const RelumeResult *result)
{
    Addon *addon = call->addon;
    if (addon->ending)
        return;
    const RelumeTextureInfo *info = &result->value.info;
    PlainResult *plain = &addon->plain_results[addon->plain_count++];
    *plain = (PlainResult){call->number, call->kind, {call->kind == GIVES_TEXTURE ? (double)result->value.texture : 0}};
    if (call->kind == GIVES_DROPPED)
        plain->values[0] = result->value.dropped;
    else if (call->kind == GIVES_INFO)
        *plain = (PlainResult){call->number,
                               call->kind,
                               {info->width, info->height, info->scale, encode_name(info->format), info->levels}};
    if (!addon->is_gathering || addon->plain_count == MAX_PLAIN_RESULTS)
        deliver_plain_results(addon);
}

static void on_signal(const RelumeSignal *signal, void *user)
{
    Addon *addon = user;
    deliver_plain_results(addon);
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
    case GIVES_PIXELS:
        return make_pixels(env, &result->value.pixels);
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
    if (call->kind <= GIVES_INFO && !result->error.code) {
        add_plain_result(call, result);
        free(call);
        return;
    }
    deliver_plain_results(addon);
    if (!addon->ending && napi_open_handle_scope(env, &scope) == napi_ok) {
        const RelumeError *error = result->error.code ? &result->error : NULL;
        napi_value value = error ? NULL : make_result_value(addon, call->kind, result);
        if (!error && !value)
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

bool gives_plain_result(RelumeCompletion done)
{
    return done.callback == on_result && ((const PendingCall *)done.user)->kind <= GIVES_INFO;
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
