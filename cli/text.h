/* Writing strings that may hold any bytes, such as the names of files. */
#pragma once

#include <stdio.h>

/* For people: a byte that is not UTF-8, or is part of a control character, comes out as \xNN. */
void text_write(FILE *stream, const char *text);

/* As a JSON string, with its quotes. A byte that is not UTF-8 comes out as U+FFFD. */
void text_write_json(FILE *stream, const char *text);

/* What follows the last slash. */
const char *text_base_name(const char *path);
