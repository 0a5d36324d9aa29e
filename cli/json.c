/* Writes one indented JSON value to stdout. */
#include "json.h"

#include "text.h"

#include <math.h>

static int depth;
static bool is_empty; /* the innermost object or array */

static void begin_value(const char *key)
{
    if (depth)
        printf("%s\n%*s", is_empty ? "" : ",", 2 * depth, "");
    if (key)
        printf("\"%s\": ", key);
    is_empty = false;
}

void json_open(const char *key, char bracket)
{
    begin_value(key);
    putchar(bracket);
    depth++;
    is_empty = true;
}

void json_close(char bracket)
{
    depth--;
    if (!is_empty)
        printf("\n%*s", 2 * depth, "");
    printf("%c%s", bracket, depth ? "" : "\n");
    is_empty = false;
}

void json_string(const char *key, const char *value)
{
    begin_value(key);
    if (value)
        text_write_json(stdout, value);
    else
        fputs("null", stdout);
}

void json_number(const char *key, double value)
{
    begin_value(key);
    printf(isfinite(value) ? "%.15g" : "null", value);
}

void json_bool(const char *key, bool value)
{
    begin_value(key);
    fputs(value ? "true" : "false", stdout);
}
