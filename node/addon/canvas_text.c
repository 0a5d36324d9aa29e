/* Strings on their way to a canvas, which gets thousands of short ones in a frame. */
#include "canvas.h"

#include <stdlib.h>

/* The engine writes whole characters only, so a string that was cut leaves up to this many bytes unused. */
#define LONGEST_CHARACTER 4

void text_init(Text *text, napi_env env, napi_value value)
{
    text->bytes = text->room;
    text->size = 0;
    text->room[0] = '\0';
    napi_get_value_string_utf8(env, value, text->room, sizeof text->room, &text->size);
    if (text->size + LONGEST_CHARACTER < sizeof text->room)
        return;
    napi_get_value_string_utf8(env, value, NULL, 0, &text->size);
    text->bytes = get_string(env, value);
}

void text_finish(Text *text)
{
    if (text->bytes != text->room)
        free(text->bytes);
}
