/* Writes one indented JSON value to stdout. A key is NULL for that value itself, and for the items of an array. */
#pragma once

#include <stdbool.h>

/* With '{' or '[', and then '}' or ']'. */
void json_open(const char *key, char bracket);
void json_close(char bracket);

/* NULL gives null. */
void json_string(const char *key, const char *value);
void json_number(const char *key, double value);
void json_bool(const char *key, bool value);
