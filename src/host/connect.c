/* The call that opens a display. While it waits for a compositor, the other displays go on drawing. */
#include "host/call.h"
#include "host/display.h"

#include <string.h>

#define DEFAULT_RECOVERY_MEMORY ((uint64_t)24 << 20)

typedef struct {
    Call call;
    RelumeConnectOptions options;
    Dialer dialer;
    int64_t gives_up_at;
} ConnectCall;

/* Finishes the call, or else returns when to try again. */
static int64_t try_to_connect(ConnectCall *connect)
{
    Call *call = &connect->call;
    if (clock_now() < connect->dialer.next_at)
        return connect->dialer.next_at;
    Platform *platform = NULL;
    RelumeError error = {0};
    RelumeStatus status = dialer_try(&connect->dialer, call->created->tag.label, &platform, &error);
    if (!platform && (!status || (status == RELUME_ERR_NO_DISPLAY && clock_now() < connect->gives_up_at))) {
        connect->dialer.next_at = status ? MIN(connect->dialer.next_at, connect->gives_up_at) : connect->dialer.next_at;
        return connect->dialer.next_at;
    }
    call->result.error = error;
    if (platform && !display_open((RelumeDisplay *)call->created, platform, &connect->options, &call->result.error))
        call->result.value.display = (RelumeDisplay *)call->created;
    call_finish(call);
    return NEVER;
}

int64_t connect_tick(RelumeHost *host)
{
    int64_t deadline = NEVER;
    LIST_EACH(link, &host->render.connecting) {
        int64_t due = try_to_connect((ConnectCall *)CONTAINER_OF(link, Call, waiting));
        deadline = MIN(deadline, due);
    }
    return deadline;
}

static void arrive(Call *call)
{
    ConnectCall *connect = (ConnectCall *)call;
    double wait = connect->options.wait_ms * 1e6;
    connect->gives_up_at = wait < 1e18 ? clock_now() + (int64_t)wait : NEVER;
    connect->dialer.refresh_rate = connect->options.refresh_rate;
    call_park(call, &call->host->render.connecting);
    try_to_connect(connect);
}

static void clean_up(Call *call)
{
    dialer_finish(&((ConnectCall *)call)->dialer);
}

static RelumeStatus check_options(RelumeConnectOptions *options, int cores, RelumeError *error)
{
    if ((unsigned)options->backend > RELUME_BACKEND_CPU)
        return FAIL_ARGUMENT(error, "the back end must be one of the RELUME_BACKEND values");
    if (options->threads < 0)
        return FAIL_ARGUMENT(error, "the number of threads must be positive, not %d", options->threads);
    if (!(options->wait_ms >= 0))
        return FAIL_ARGUMENT(error, "the wait must be 0 or more milliseconds, not %g", options->wait_ms);
    if (options->refresh_rate != 0 && !(options->refresh_rate >= 1 && options->refresh_rate <= 1000))
        return FAIL_ARGUMENT(error, "the refresh rate must be from 1 to 1000 hertz, not %g", options->refresh_rate);
    options->threads = options->threads ? MIN(options->threads, cores) : cores;
    options->recovery_memory = options->recovery_memory ? options->recovery_memory : DEFAULT_RECOVERY_MEMORY;
    return RELUME_OK;
}

RelumeStatus relume_host_connect(RelumeHost *host, const char *name, const RelumeConnectOptions *options,
                                 RelumeCompletion done)
{
    static const CallType type = {.size = sizeof(ConnectCall), .arrive = arrive, .clean_up = clean_up};
    Call *call;
    RelumeStatus status = call_create_on_host(&type, host, done, &call);
    if (status)
        return status;
    ((ConnectCall *)call)->options = options ? *options : (RelumeConnectOptions){0};
    check_options(&((ConnectCall *)call)->options, host->cores, &call->result.error);
    call_create_object(call, &display_type, dialer_resolve(name));
    return call_submit(call);
}
