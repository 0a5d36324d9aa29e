/* The figures of displays and surfaces. Each function gives undefined for a closed object. */
#include "addon.h"

#include <math.h>

static napi_value display_stats(napi_env env, napi_callback_info info)
{
    RelumeDisplayStats stats;
    if (relume_display_stats(get_handle(env, get_arguments(env, info).values[0]), &stats))
        return NULL;
    napi_value losses = NULL;
    napi_create_array(env, &losses);
    for (uint32_t i = 0; i < stats.losses && i < RELUME_RECENT_LOSSES; i++)
        napi_set_element(env, losses, i,
                         MAKE_OBJECT(env, {"reason", make_string(env, stats.recent_losses[i].reason)},
                                     {"timeMs", make_number(env, stats.recent_losses[i].time_ms)}));
    return MAKE_OBJECT(
        env, {"backend", make_backend(env, stats.backend)}, {"device", make_string(env, stats.device)},
        {"connected", make_boolean(env, stats.connected)}, {"losses", make_number(env, (double)stats.losses)},
        {"recentLosses", losses},
        {"lastRecoveryMs", isnan(stats.last_recovery_ms) ? NULL : make_number(env, stats.last_recovery_ms)},
        {"memoryUsed", make_number(env, (double)stats.memory_used)},
        {"memoryBudget", make_number(env, (double)stats.memory_budget)}, {"busyMs", make_number(env, stats.busy_ms)});
}

static napi_value surface_stats(napi_env env, napi_callback_info info)
{
    RelumeSurfaceStats stats;
    if (relume_surface_stats(get_handle(env, get_arguments(env, info).values[0]), &stats))
        return NULL;
    return MAKE_OBJECT(env, {"backend", make_backend(env, stats.backend)}, {"hidden", make_boolean(env, stats.hidden)},
                       {"msSincePresent", make_number(env, stats.ms_since_present)},
                       {"frames", make_number(env, (double)stats.frames)},
                       {"redrawn", MAKE_OBJECT(env, {"pixels", make_number(env, (double)stats.redrawn_pixels)},
                                               {"layers", make_number(env, (double)stats.redrawn_layers)})},
                       {"frameMs", MAKE_OBJECT(env, {"last", make_number(env, stats.last_frame_ms)},
                                               {"mean", make_number(env, stats.mean_frame_ms)},
                                               {"worst", make_number(env, stats.worst_frame_ms)})});
}

void export_stats(napi_env env, napi_value exports)
{
    export_function(env, exports, "displayStats", display_stats);
    export_function(env, exports, "surfaceStats", surface_stats);
}
