/* Canvases and images that belong to JavaScript values, and end with them. */
#include "canvas.h"

#include <stdlib.h>

/* Node runs finalisers only after a yield. So each time they grow by this much, dead values are looked for. */
#define SWEEP_STEP ((size_t)8 << 20)

/* Telling the engine takes a while, so it hears only of changes this large. */
#define REPORT_STEP ((size_t)256 << 10)

/* It lasts until its thread has ended and its last value is finalised, in whichever order those come. */
typedef struct Ledger {
    napi_env env; /* NULL once the thread is ending */
    LIST_HEAD(, Owned) living;
    size_t users;
    size_t memory, reported, swept; /* now, as the engine last heard, and the least since a sweep */
} Ledger;

static void leave(Ledger *ledger)
{
    if (--ledger->users == 0)
        free(ledger);
}

static void close_ledger(void *user)
{
    ((Ledger *)user)->env = NULL;
    leave(user);
}

bool open_ledger(Addon *addon)
{
    if (!(addon->ledger = malloc(sizeof(Ledger))))
        return false;
    *addon->ledger = (Ledger){.env = addon->env, .users = 1};
    napi_add_env_cleanup_hook(addon->env, close_ledger, addon->ledger);
    return true;
}

static void count(Owned *owned)
{
    Ledger *ledger = owned->ledger;
    ledger->memory -= owned->memory;
    ledger->memory += owned->memory = relume_canvas_memory(owned->canvas) + relume_image_memory(owned->image);
    if (ledger->memory < ledger->swept)
        ledger->swept = ledger->memory;
}

static void report(Ledger *ledger)
{
    int64_t change = (int64_t)ledger->memory - (int64_t)ledger->reported;
    if (!ledger->env || (size_t)llabs(change) < REPORT_STEP)
        return;
    ledger->reported = ledger->memory;
    napi_adjust_external_memory(ledger->env, change, &(int64_t){0});
}

static void empty(Owned *owned)
{
    if (!owned->canvas && !owned->image)
        return;
    relume_canvas_destroy(owned->canvas);
    relume_image_release(owned->image);
    owned->canvas = NULL;
    owned->image = NULL;
    LIST_REMOVE(owned, link);
    count(owned);
}

static void finalize(napi_env env, void *data, void *hint)
{
    (void)hint;
    Owned *owned = data;
    empty(owned);
    report(owned->ledger);
    leave(owned->ledger);
    napi_delete_reference(env, owned->value);
    free(owned);
}

static void sweep(Ledger *ledger)
{
    for (Owned *owned = LIST_FIRST(&ledger->living), *next; owned; owned = next) {
        next = LIST_NEXT(owned, link);
        napi_value value;
        if (napi_get_reference_value(ledger->env, owned->value, &value) == napi_ok && !value)
            empty(owned);
    }
    ledger->swept = ledger->memory;
}

void recount(Owned *owned)
{
    count(owned);
    report(owned->ledger);
}

napi_value make_owned(Addon *addon, RelumeCanvas *canvas, RelumeImage *image)
{
    Ledger *ledger = addon->ledger;
    if (ledger->env && ledger->memory > ledger->swept + SWEEP_STEP)
        sweep(ledger);
    Owned *owned = malloc(sizeof *owned);
    napi_value value;
    if (!owned || napi_create_external(addon->env, owned, finalize, NULL, &value) != napi_ok) {
        free(owned);
        relume_canvas_destroy(canvas);
        relume_image_release(image);
        return NULL;
    }
    *owned = (Owned){.canvas = canvas, .image = image, .ledger = ledger};
    napi_create_reference(addon->env, value, 0, &owned->value);
    LIST_INSERT_HEAD(&ledger->living, owned, link);
    ledger->users++;
    recount(owned);
    return value;
}

Owned *get_owned(napi_env env, napi_value value)
{
    void *owned = NULL;
    napi_get_value_external(env, value, &owned);
    return owned;
}
