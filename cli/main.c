/* The relume command: chooses the subcommand and reads its options. */
#include "command.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] = "Usage: relume info [--json] [FILE...]\n"
                           "       relume view [OPTION...] FILE...\n"
                           "       relume render [OPTION...] FILE... -o OUT\n"
                           "\n"
                           "Describes, shows and converts images and Relume's captured pictures.\n"
                           "\n"
                           "Commands:\n"
                           "  info     describe files, or the compositor, monitors and Vulkan devices\n"
                           "  view     show files in a window\n"
                           "  render   turn files into PNG, JPEG or WebP\n"
                           "\n"
                           "Options:\n"
                           "  -h, --help      show this help; after a command, that command's\n"
                           "  -V, --version   show the version\n"
                           "\n"
                           "The exit code is 0 for success, 1 for a failure and 2 for bad usage.\n";

int bad_usage(const Command *command, const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    report("%s", message);
    fprintf(stderr, "Try 'relume %s%s--help'.\n", command ? command->name : "", command ? " " : "");
    return EXIT_USAGE;
}

static const char *name_of(const struct option *options, int option)
{
    while (options->name && options->val != option)
        options++;
    return options->name;
}

/* getopt_long would print the argument as it is, control characters and all. */
static int bad_option(const Command *command, const struct option *options, int answer, char **argv)
{
    const char *name = name_of(options, optopt);
    if (name)
        return bad_usage(command, "--%s %s", name, answer == ':' ? "needs a value" : "takes no value");
    if (optopt)
        return bad_usage(command, "unknown option '-%c'", optopt);
    return bad_usage(command, "unknown option '%s'", argv[optind - 1]);
}

static int show(const char *text)
{
    fputs(text, stdout);
    return EXIT_SUCCESS;
}

static int run_command(const Command *command, int argc, char **argv)
{
    optind = 0;
    for (int option; (option = getopt_long(argc, argv, command->letters, command->options, NULL)) != -1;) {
        if (option == 'h')
            return show(command->help);
        if (option == '?' || option == ':')
            return bad_option(command, command->options, option, argv);
        const char *wanted = command->take(option, optarg);
        if (wanted)
            return bad_usage(command, "--%s must be %s, not '%s'", name_of(command->options, option), wanted, optarg);
    }
    return command->run(argv + optind, (size_t)(argc - optind));
}

static int run(int argc, char **argv)
{
    static const Command *const commands[] = {&info_command, &view_command, &render_command, NULL};
    static const struct option options[] = {{"help", no_argument, NULL, 'h'}, {"version", no_argument, NULL, 'V'}, {0}};
    int option = getopt_long(argc, argv, "+:hV", options, NULL);
    if (option == 'h' || option == 'V')
        return show(option == 'h' ? help : "relume " VERSION "\n");
    if (option != -1)
        return bad_option(NULL, options, option, argv);
    if (optind >= argc)
        return bad_usage(NULL, "a command is needed: info, view or render");
    for (const Command *const *command = commands; *command; command++)
        if (strcmp(argv[optind], (*command)->name) == 0)
            return run_command(*command, argc - optind, argv + optind);
    return bad_usage(NULL, "unknown command '%s'; the commands are info, view and render", argv[optind]);
}

int main(int argc, char **argv)
{
    /* Whole lines, so that those of several processes do not mix. */
    setvbuf(stderr, NULL, _IOLBF, 0);
    int code = run(argc, argv);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return code;
    RelumeError error;
    fail_errno(&error, "cannot write to the standard output");
    report("%s", error.message);
    return EXIT_FAILURE;
}
