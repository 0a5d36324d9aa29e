/* relume render: works out from the arguments what is to be written where. */
#include "batch.h"
#include "command.h"
#include "output.h"
#include "text.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char help[] = "Usage: relume render [OPTION...] FILE... -o OUT\n"
                           "\n"
                           "Turns images and captured pictures into PNG, JPEG or WebP files. A FILE of - is\n"
                           "the standard input. No input is overwritten, and no file is left half-written.\n"
                           "\n"
                           "Options:\n"
                           "  -o, --output OUT      a file, whose extension gives the format; a folder,\n"
                           "                        made if need be; or - for the standard output\n"
                           "  -f, --format FORMAT   png, jpeg or webp; by default OUT's extension, else png\n"
                           "  -s, --scale S         multiply the size by S\n"
                           "      --quality Q       from 1 to 100, by default 90; WebP is lossless at 100\n"
                           "      --face N          the face of an ATF cube map, from 0 to 5\n"
                           "  -q, --quiet           show no progress\n"
                           "  -h, --help            show this help\n";

enum { QUALITY = LONG_OPTION, FACE };

typedef struct {
    const char *name, *extension;
    RelumeImageFormat format;
} Format;

static const Format formats[] = {
    {"png", "png", RELUME_PNG}, {"jpeg", "jpg", RELUME_JPEG}, {"webp", "webp", RELUME_WEBP}, {0}};

static Batch batch = {.conversion.scale = 1, .shows_progress = true};
static const Format *chosen_format;

static const Format *find_format(const char *word)
{
    for (const Format *format = formats; format->name; format++)
        if (strcasecmp(word, format->name) == 0 || strcasecmp(word, format->extension) == 0)
            return format;
    return NULL;
}

/* NAN if it is not a number. */
static double read_number(const char *text)
{
    char *end;
    double value = strtod(text, &end);
    return end != text && !*end ? value : NAN;
}

static bool read_integer(const char *text, int least, int most, int *result)
{
    double value = read_number(text);
    bool is_good = value >= least && value <= most && value == floor(value);
    *result = is_good ? (int)value : 0;
    return is_good;
}

static const char *take(int option, const char *value)
{
    Conversion *conversion = &batch.conversion;
    switch (option) {
    case 'o':
        batch.output = value;
        return *value ? NULL : "a file or a folder";
    case 'f':
        chosen_format = find_format(value);
        return chosen_format ? NULL : "png, jpeg or webp";
    case 's':
        conversion->scale = read_number(value);
        return conversion->scale > 0 && isfinite(conversion->scale) ? NULL : "a number above 0";
    case QUALITY:
        return read_integer(value, 1, 100, &conversion->quality) ? NULL : "a whole number from 1 to 100";
    case FACE:
        return read_integer(value, 0, 5, &conversion->face) ? NULL : "a whole number from 0 to 5";
    default:
        batch.shows_progress = false;
        return NULL;
    }
}

static int run(char *const *paths, size_t count)
{
    if (!count || !batch.output)
        return bad_usage(&render_command, "%s is needed", count ? "-o OUT" : "a file to render");
    const char *name = text_base_name(batch.output), *dot = strrchr(name, '.');
    struct stat status;
    bool is_stream = output_is_stream(batch.output);
    bool is_folder = !is_stream && (!*name || (stat(batch.output, &status) == 0 && S_ISDIR(status.st_mode)));
    const Format *named = dot && !is_folder ? find_format(dot + 1) : NULL;
    bool looks_like_file =
        dot && !is_folder && fnmatch("@(gif|bmp|tif|tiff|avif|atf|pdf)", dot + 1, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
    if (count > 1 && (named || is_stream || looks_like_file))
        return bad_usage(&render_command, "%zu files need a folder to go to, and '%s' is not one", count, batch.output);
    is_folder |= count > 1;
    if (named && chosen_format && named != chosen_format)
        return bad_usage(&render_command, "--format is %s, but '%s' is named as %s", chosen_format->name, batch.output,
                         named->name);
    if (!named && !chosen_format && !is_folder && !is_stream)
        return bad_usage(
            &render_command,
            "'%s' gives no format; end it with .png, .jpg or .webp, or with / for a folder, or use --format",
            batch.output);
    const Format *format = named ? named : chosen_format ? chosen_format : formats;
    batch.inputs = paths;
    batch.count = count;
    batch.extension = is_folder ? format->extension : NULL;
    batch.conversion.format = format->format;
    batch.shows_progress &= count > 1;
    return batch_run(&batch) ? EXIT_SUCCESS : EXIT_FAILURE;
}

static const struct option options[] = {
    {"help", no_argument, NULL, 'h'},
    {"output", required_argument, NULL, 'o'},
    {"format", required_argument, NULL, 'f'},
    {"scale", required_argument, NULL, 's'},
    {"quality", required_argument, NULL, QUALITY},
    {"face", required_argument, NULL, FACE},
    {"quiet", no_argument, NULL, 'q'},
    {0},
};

const Command render_command = {"render", help, ":ho:f:s:q", options, take, run};
