/* The subcommands, and what they share for reading their arguments. */
#pragma once

#include "report.h"

#include <getopt.h>

enum { EXIT_USAGE = 2 };

/* Options with no letter start here, clear of every character. */
enum { LONG_OPTION = 256 };

typedef struct Command {
    const char *name, *help;
    const char *letters;          /* for getopt_long; they begin with ":h" */
    const struct option *options; /* likewise; they begin with help */
    /* Gives NULL, or else what the option's value should have been. */
    const char *(*take)(int option, const char *value);
    /* Gives the exit code. */
    int (*run)(char *const *paths, size_t count);
} Command;

extern const Command info_command, render_command, view_command;

/* Reports it, points to the command's help, or with NULL to the program's, and gives EXIT_USAGE. */
PRINTS(2) int bad_usage(const Command *command, const char *format, ...);
