/* What the files of the canvas's binding share. ../canvas/native.ts describes each function. */
#pragma once

#include "addon.h"

/* canvas_replay.c: runs the calls that a context wrote. The canvas keeps its own failures; this gives the others. */
RelumeStatus replay_calls(napi_env env, RelumeCanvas *canvas, const double *numbers, size_t count,
                          napi_value attachments, RelumeError *error);

/* A path to destroy, from what snapshotPath gave. Whatever uses it reports its failure, or that it is NULL. */
RelumePath *replay_path(napi_env env, napi_value snapshot);

/* The numbers that would replay as the path. NULL when memory has run out. */
napi_value make_path_numbers(napi_env env, const RelumePath *path);

/* canvas_text.c: a string's UTF-8. A short one needs no allocation. */
typedef struct {
    char *bytes; /* NULL when memory has run out; it ends with a NUL */
    size_t size;
    char room[256];
} Text;

void text_init(Text *text, napi_env env, napi_value value);
void text_finish(Text *text);

/* canvas_resources.c */
void export_canvas_resources(napi_env env, napi_value exports);
