/*
 * The life of a critical picture. A callback may discard, arm or collect any picture, so a collection holds no place in
 * a list across one, and always takes the first that is left.
 */
#include "host/critical.h"

#include "base/error.h"
#include "host/object.h"

RelumeCriticalPicture *critical_create(void)
{
    RelumeCriticalPicture *critical = calloc(1, sizeof *critical);
    return relume_critical_retain(critical);
}

void critical_fill(RelumeCriticalPicture *critical, RelumePicture *picture, Keeper *keeper, RelumeObject *display)
{
    if (!keeper->display)
        list_append(&display->host->app.keepers, &keeper->link);
    keeper->display = display;
    critical->serial = ++display->host->app.last_serial;
    critical->picture = picture;
    critical->keeper = keeper;
    list_append(&keeper->plain, &critical->link);
}

static void set_callback(RelumeCriticalPicture *critical, RelumeCollectionCallback *callback, void *user)
{
    Keeper *keeper = critical->keeper;
    list_remove(critical->callback ? &keeper->armed : &keeper->plain, &critical->link);
    list_append(callback ? &keeper->armed : &keeper->plain, &critical->link);
    critical->callback = callback;
    critical->user = user;
}

/* It must not be armed. */
static void empty(RelumeCriticalPicture *critical)
{
    list_remove(&critical->keeper->plain, &critical->link);
    relume_picture_release(critical->picture);
    critical->picture = NULL;
    critical->keeper = NULL;
}

RelumeCriticalPicture *relume_critical_retain(RelumeCriticalPicture *critical)
{
    if (critical)
        critical->references++;
    return critical;
}

void relume_critical_release(RelumeCriticalPicture *critical)
{
    if (!critical || --critical->references || critical->callback)
        return;
    if (critical->picture)
        empty(critical);
    tag_finish(&critical->tag);
    free(critical);
}

bool relume_critical_is_valid(const RelumeCriticalPicture *critical)
{
    return critical && critical->picture;
}

RelumeSize relume_critical_size(const RelumeCriticalPicture *critical)
{
    return critical ? critical->size : (RelumeSize){0};
}

static RelumeStatus check(const RelumeCriticalPicture *critical, RelumeError *error)
{
    if (!critical)
        return FAIL_ARGUMENT(error, "the critical picture is NULL");
    return critical->picture ? RELUME_OK
                             : FAIL(error, RELUME_ERR_COLLECTED,
                                    "the critical picture was discarded or collected; to keep a frame, sanitize it "
                                    "before then or in its collection callback");
}

/* Content lives in system memory and is immutable while it is shared, so there is nothing to swap. */
RelumePicture *relume_critical_sanitize(RelumeCriticalPicture *critical, RelumeError *error)
{
    return check(critical, error) ? NULL : relume_picture_retain(critical->picture);
}

RelumeStatus relume_critical_set_collection_callback(RelumeCriticalPicture *critical,
                                                     RelumeCollectionCallback *callback, void *user, RelumeError *error)
{
    RelumeStatus status = check(critical, error);
    if (!status && callback && critical->was_called)
        return FAIL(error, RELUME_ERR_COLLECTED,
                    "the critical picture is being collected, and its callback has been called");
    if (!status)
        set_callback(critical, callback, user);
    return status;
}

RelumeStatus relume_critical_discard(RelumeCriticalPicture *critical, RelumeError *error)
{
    RelumeStatus status = check(critical, error);
    if (!status) {
        set_callback(critical, NULL, NULL);
        empty(critical);
    }
    return status;
}

static void call_first(Keeper *keeper)
{
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses that the last turn's picture has left this list
    RelumeCriticalPicture *critical = relume_critical_retain(critical_at(keeper->armed.first));
    RelumeCollectionCallback *callback = critical->callback;
    void *user = critical->user;
    set_callback(critical, NULL, NULL);
    critical->was_called = true;
    callback(critical, user);
    relume_critical_release(critical);
}

static void empty_all(Keeper *keeper)
{
    LIST_EACH(link, &keeper->plain)
        empty(critical_at(link));
    if (keeper->display)
        list_remove(&keeper->display->host->app.keepers, &keeper->link);
    keeper->display = NULL;
}

void keeper_collect(Keeper *keeper)
{
    while (keeper->armed.first)
        call_first(keeper);
    empty_all(keeper);
}

static Keeper *first_armed(const RelumeHost *host)
{
    LIST_EACH(link, &host->app.keepers)
        if (keeper_at(link)->armed.first)
            return keeper_at(link);
    return NULL;
}

void relume_host_collect_critical(RelumeHost *host)
{
    if (!host)
        return;
    host_enter(host);
    for (Keeper *keeper; (keeper = first_armed(host));)
        call_first(keeper);
    LIST_EACH(link, &host->app.keepers)
        empty_all(keeper_at(link));
    host_leave(host);
}
