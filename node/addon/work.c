/* Promises for work on Node's own worker pool. */
#include "addon.h"

#include <stdlib.h>

static void run(napi_env env, void *data)
{
    (void)env;
    Work *work = data;
    work->run(work);
}

static void settle(napi_env env, napi_status status, void *data)
{
    (void)status; /* it is never cancelled */
    Work *work = data;
    napi_value result = work->finish(env, work);
    if (result)
        napi_resolve_deferred(env, work->deferred, result);
    else
        napi_reject_deferred(env, work->deferred, make_error(env, work->error.code ? &work->error : &out_of_memory));
    napi_delete_async_work(env, work->handle);
    free(work);
}

napi_value start_work(napi_env env, const char *name, Work *work)
{
    napi_value promise;
    if (napi_create_promise(env, &work->deferred, &promise) == napi_ok &&
        napi_create_async_work(env, NULL, make_string(env, name), run, settle, work, &work->handle) == napi_ok) {
        napi_queue_async_work(env, work->handle);
        return promise;
    }
    work->error = out_of_memory;
    work->finish(env, work);
    free(work);
    return throw_error(env, &out_of_memory);
}
