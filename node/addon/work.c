/* Promises for long work. It stays off Node's pool, which files and sockets need, and which an exit waits for. */
#include "addon.h"

#include <stdlib.h>

static void *run(void *argument)
{
    Work *work = argument;
    work->run(work);
    napi_call_threadsafe_function(work->done, NULL, napi_tsfn_nonblocking);
    return NULL;
}

static napi_value finish(napi_env env, Work *work)
{
    if (work->is_running)
        pthread_join(work->thread, NULL);
    work->is_running = false;
    napi_value result = work->finish(env, work);
    work->finish = NULL;
    return result;
}

static void settle(napi_env env, napi_value function, void *context, void *data)
{
    (void)function, (void)data;
    if (!env)
        return;
    Work *work = context;
    napi_value result = finish(env, work);
    if (result)
        napi_resolve_deferred(env, work->deferred, result);
    else
        napi_reject_deferred(env, work->deferred, make_error(env, work->error.code ? &work->error : &out_of_memory));
    napi_release_threadsafe_function(work->done, napi_tsfn_release);
}

/* After it has settled, or else when the JavaScript thread ends. */
static void destroy(napi_env env, void *data, void *hint)
{
    (void)hint;
    Work *work = data;
    relume_stop_request(work->stop);
    if (work->finish)
        finish(env, work);
    relume_stop_destroy(work->stop);
    free(work);
}

napi_value start_work(napi_env env, const char *name, Work *work)
{
    napi_value promise;
    work->stop = relume_stop_create();
    if (napi_create_promise(env, &work->deferred, &promise) != napi_ok ||
        napi_create_threadsafe_function(env, NULL, NULL, make_string(env, name), 0, 1, work, destroy, work, settle,
                                        &work->done) != napi_ok) {
        work->error = out_of_memory;
        destroy(env, work, NULL);
        return throw_error(env, &out_of_memory);
    }
    work->is_running = pthread_create(&work->thread, NULL, run, work) == 0;
    if (!work->is_running) {
        work->error = out_of_memory;
        settle(env, NULL, work, NULL);
    }
    return promise;
}
