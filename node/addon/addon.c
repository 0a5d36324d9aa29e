/* The module, and the life of its host. */
#include "addon.h"

#include <stdlib.h>

static void wake(void *user)
{
    Addon *addon = user;
    if (!addon->woken && !atomic_exchange(&addon->woken, true))
        napi_call_threadsafe_function(addon->wake, NULL, napi_tsfn_nonblocking);
}

static void on_woken(napi_env env, napi_value function, void *context, void *data)
{
    (void)data;
    if (!env)
        return;
    atomic_exchange(&((Addon *)context)->woken, false);
    napi_call_function(env, function, function, 0, NULL, &(napi_value){NULL});
}

static napi_value dispatch(napi_env env, napi_callback_info info)
{
    Addon *addon = get_arguments(env, info).addon;
    addon->is_gathering = true;
    size_t count = relume_host_dispatch_results(addon->host, MAX_PLAIN_RESULTS, gives_plain_result);
    addon->is_gathering = false;
    deliver_plain_results(addon);
    if (!count)
        count = relume_host_dispatch_one(addon->host) > 0;
    end_loans(addon);
    report_memory(addon);
    return make_number(env, (double)count);
}

static napi_value count_ready(napi_env env, napi_callback_info info)
{
    Arguments arguments = get_arguments(env, info);
    return make_number(env,
                       (double)relume_host_count_ready(arguments.addon->host, get_boolean(env, arguments.values[0])));
}

static void dispose_host(Addon *addon)
{
    /* A callback may connect, which must get a new host, or dispose, which must finish with the old one too. */
    RelumeHost *outer = addon->leaving;
    relume_host_dispose(outer);
    addon->leaving = addon->host;
    addon->host = NULL;
    relume_host_dispose(addon->leaving);
    addon->leaving = outer;
    end_loans(addon);
    report_memory(addon);
}

static void end_thread(void *user)
{
    Addon *addon = user;
    addon->ending = true;
    dispose_host(addon);
    napi_release_threadsafe_function(addon->wake, napi_tsfn_release);
    const napi_ref kept[] = {addon->on_result, addon->on_plain_results, addon->on_signal, addon->describe_caller,
                             addon->plain_buffer};
    for (size_t i = 0; i < sizeof kept / sizeof kept[0]; i++)
        napi_delete_reference(addon->env, kept[i]);
}

static napi_value listen(napi_env env, napi_callback_info info)
{
    Arguments arguments = get_arguments(env, info);
    Addon *addon = arguments.addon;
    static const RelumeError twice = {RELUME_ERR_UNSUPPORTED, "a part of Relume was loaded again; reload all of it"};
    if (addon->wake)
        return throw_error(env, &twice);
    napi_create_reference(env, arguments.values[0], 1, &addon->on_result);
    napi_create_reference(env, arguments.values[1], 1, &addon->on_signal);
    napi_create_reference(env, arguments.values[3], 1, &addon->describe_caller);
    napi_create_reference(env, arguments.values[4], 1, &addon->on_plain_results);
    napi_value buffer;
    if (napi_create_arraybuffer(env, MAX_PLAIN_RESULTS * sizeof(PlainResult), (void **)&addon->plain_results,
                                &buffer) != napi_ok ||
        napi_create_reference(env, buffer, 1, &addon->plain_buffer) != napi_ok ||
        napi_create_threadsafe_function(env, arguments.values[2], NULL, make_string(env, "relume"), 0, 1, NULL, NULL,
                                        addon, on_woken, &addon->wake) != napi_ok)
        return throw_error(env, &out_of_memory);
    napi_unref_threadsafe_function(env, addon->wake);
    /* Hooks run last to first, so the render thread ends before the function that it wakes us with. */
    napi_add_env_cleanup_hook(env, end_thread, addon);
    return buffer;
}

static napi_value keep_alive(napi_env env, napi_callback_info info)
{
    Arguments arguments = get_arguments(env, info);
    bool keep = get_boolean(env, arguments.values[0]);
    (keep ? napi_ref_threadsafe_function : napi_unref_threadsafe_function)(env, arguments.addon->wake);
    return NULL;
}

static char *describe_caller(void *user)
{
    const Addon *addon = user;
    napi_value stack = call_back(addon->env, addon->describe_caller, NULL, NULL, NULL);
    /* The call goes ahead. If it threw as well, its number would be given to another. */
    if (!stack)
        forget_exception(addon->env);
    return get_string(addon->env, stack);
}

static napi_value connect_display(napi_env env, napi_callback_info info)
{
    Arguments arguments = get_arguments(env, info);
    Addon *addon = arguments.addon;
    RelumeError error;
    RelumeHostOptions hooks = {.wake = wake, .describe_caller = describe_caller, .user = addon};
    if (!addon->host && !(addon->host = relume_host_create(&hooks, &error)))
        return throw_error(env, &error);
    char *name = get_string(env, arguments.values[1]);
    RelumeConnectOptions options = {.backend = (RelumeBackend)get_integer(env, arguments.values[2]),
                                    .threads = get_integer(env, arguments.values[3]),
                                    .memory_budget = (uint64_t)get_number(env, arguments.values[4]),
                                    .recovery_memory = (uint64_t)get_number(env, arguments.values[5]),
                                    .wait_ms = get_number(env, arguments.values[6]),
                                    .refresh_rate = get_number(env, arguments.values[7])};
    RelumeCompletion done = begin_call(&arguments, GIVES_DISPLAY);
    RelumeStatus status = relume_host_connect(addon->host, name, &options, done);
    free(name);
    return end_call(&arguments, done, status);
}

static napi_value dispose(napi_env env, napi_callback_info info)
{
    dispose_host(get_arguments(env, info).addon);
    return NULL;
}

static napi_value collect(napi_env env, napi_callback_info info)
{
    Addon *addon = get_arguments(env, info).addon;
    relume_host_collect_critical(addon->leaving);
    relume_host_collect_critical(addon->host);
    report_memory(addon);
    return NULL;
}

static napi_value has_host(napi_env env, napi_callback_info info)
{
    return make_boolean(env, get_arguments(env, info).addon->host);
}

static napi_value trace_resources(napi_env env, napi_callback_info info)
{
    Arguments arguments = get_arguments(env, info);
    RelumeCompletion done = begin_call(&arguments, GIVES_REPORT);
    return end_call(&arguments, done, relume_host_trace_resources(arguments.addon->host, done));
}

static napi_value parse_color(napi_env env, napi_callback_info info)
{
    char *css = get_string(env, get_arguments(env, info).values[0]);
    RelumeColor color;
    RelumeError error;
    RelumeStatus status = relume_parse_color(css, &color, &error);
    free(css);
    return status ? throw_error(env, &error) : make_number(env, color);
}

static void free_addon(napi_env env, void *data, void *hint)
{
    (void)env, (void)hint;
    Addon *addon = data;
    for (Held *held = LIST_FIRST(&addon->held), *next; held; held = next) {
        next = LIST_NEXT(held, link);
        held_release(held);
    }
    relume_builder_destroy(addon->builder);
    end_loans(addon);
    free(addon);
}

NAPI_MODULE_INIT()
{
    Addon *addon = calloc(1, sizeof *addon);
    if (!addon)
        return throw_error(env, &out_of_memory);
    addon->env = env;
    addon->builder = relume_builder_create();
    napi_set_instance_data(env, addon, free_addon, NULL);
    export_function(env, exports, "listen", listen);
    export_function(env, exports, "dispatch", dispatch);
    export_function(env, exports, "countReady", count_ready);
    export_function(env, exports, "keepAlive", keep_alive);
    export_function(env, exports, "connect", connect_display);
    export_function(env, exports, "dispose", dispose);
    export_function(env, exports, "collect", collect);
    export_function(env, exports, "hasHost", has_host);
    export_function(env, exports, "traceResources", trace_resources);
    export_function(env, exports, "parseColor", parse_color);
    napi_set_named_property(env, exports, "maxNesting", make_number(env, RELUME_MAX_NESTING));
    export_object_calls(env, exports);
    export_window_calls(env, exports);
    export_texture_calls(env, exports);
    export_picture_calls(env, exports);
    export_scene_calls(env, exports);
    export_stats(env, exports);
    export_encoder(env, exports);
    export_canvas_calls(env, exports);
    return exports;
}
