/* Names what an application never closed, deleted or discarded, and where it was made. */
#include "host/leaks.h"

#include "host/trace.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define MAX_FRAMES 16

bool leaks_are_wanted(void)
{
    const char *topics = getenv("RELUME_DEBUG");
    return topics && strstr(topics, "leaks");
}

/* Relume's own frames are left out, unless it is linked into the program that they are in. */
static int first_outside(void *const *frames, int count)
{
    Dl_info own, other;
    if (!dladdr(frames[0], &own) || !strstr(own.dli_fname, "librelume"))
        return 0;
    int first = 0;
    while (first < count && dladdr(frames[first], &other) && other.dli_fbase == own.dli_fbase)
        first++;
    return first;
}

static char *describe_c_caller(void)
{
    void *frames[MAX_FRAMES];
    int count = backtrace(frames, MAX_FRAMES);
    char **names = backtrace_symbols(frames, count), *text = NULL;
    size_t size;
    FILE *stream = names ? open_memstream(&text, &size) : NULL;
    for (int i = first_outside(frames, count); stream && i < count; i++)
        fprintf(stream, "at %s\n", names[i]);
    if (stream)
        fclose(stream);
    free(names);
    return text;
}

char *leaks_describe_caller(const RelumeHost *host)
{
    if (!host->reports_leaks)
        return NULL;
    return host->options.describe_caller ? host->options.describe_caller(host->options.user) : describe_c_caller();
}

/* No label or file name may end the line, or send commands to a terminal. */
static void print_text(FILE *stream, const char *text, size_t length)
{
    const unsigned char *bytes = (const unsigned char *)text;
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] == 0xc2 && i + 1 < length && bytes[i + 1] < 0xa0)
            fprintf(stream, "\\u%04x", bytes[++i]);
        else if (bytes[i] < ' ' || bytes[i] == 0x7f)
            fprintf(stream, "\\x%02x", bytes[i]);
        else
            fputc(bytes[i], stream);
    }
}

static void print_leak(FILE *stream, const RelumeResource *leak)
{
    fprintf(stream, "relume: %s %" PRIu64, leak->kind, leak->id);
    if (leak->label) {
        fputs(" '", stream);
        print_text(stream, leak->label, strlen(leak->label));
        fputc('\'', stream);
    }
    fprintf(stream, " was never %s; it was made\n",
            strcmp(leak->kind, "texture") == 0            ? "deleted"
            : strcmp(leak->kind, "critical-picture") == 0 ? "discarded"
                                                          : "closed");
    for (const char *line = leak->origin; line && *line;) {
        size_t length = strcspn(line, "\n");
        fputs("    ", stream);
        print_text(stream, line, length);
        fputc('\n', stream);
        line += length + (line[length] == '\n');
    }
}

/* In one write, since stderr has no buffer. */
static void print_and_finish(Trace *trace)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    for (size_t i = 0; stream && i < trace->resources.count; i++)
        print_leak(stream, &trace->resources.items[i]);
    if (stream && fclose(stream) == 0)
        fputs(text, stderr);
    free(text);
    trace_finish(trace);
}

void leaks_report_objects(RelumeHost *host)
{
    if (!host->reports_leaks)
        return;
    Trace trace = {0};
    trace_objects(&trace, host, true);
    print_and_finish(&trace);
}

void leaks_report_critical(RelumeHost *host)
{
    if (!host->reports_leaks)
        return;
    Trace trace = {0};
    trace_critical(&trace, host);
    print_and_finish(&trace);
}
