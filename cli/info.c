/* relume info: describes files or, given none, the machine. */
#include "command.h"
#include "input.h"
#include "json.h"
#include "machine.h"
#include "text.h"

#include <relume/image.h>
#include <relume/picture.h>

#include <stdlib.h>

static const char help[] = "Usage: relume info [--json] [FILE...]\n"
                           "\n"
                           "Describes each image or captured picture; a FILE of - is the standard input.\n"
                           "With no FILE, describes the compositor, its monitors and the Vulkan devices,\n"
                           "and says which back end Relume would choose, and why.\n"
                           "\n"
                           "Options:\n"
                           "      --json   write JSON\n"
                           "  -h, --help   show this help\n";

static bool as_json;

static bool describe_picture(const RelumeBytes *file, RelumeImageInfo *info, RelumeError *error)
{
    RelumePicture *picture = relume_picture_deserialize(file->data, file->size, error);
    if (!picture)
        return false;
    *info = (RelumeImageInfo){.format = "picture",
                              .width = relume_picture_width(picture),
                              .height = relume_picture_height(picture),
                              .levels = 1,
                              .faces = 1,
                              .orientation = 1,
                              .has_alpha = true};
    relume_picture_release(picture);
    return true;
}

static void print_file(const char *path, const RelumeBytes *file, const RelumeImageInfo *info)
{
    text_write(stdout, path);
    printf(": %s, %dx%d %s", info->format, info->width, info->height, input_is_picture(file) ? "points" : "pixels");
    if (*info->detail) {
        fputs(", ", stdout);
        text_write(stdout, info->detail);
    }
    if (info->levels > 1)
        printf(", %d levels", info->levels);
    if (info->faces > 1)
        printf(", %d faces", info->faces);
    if (info->orientation > 1)
        printf(", EXIF orientation %d", info->orientation);
    printf("%s%s%s, %zu bytes\n", info->has_alpha ? ", alpha" : "", info->has_profile ? ", ICC profile" : "",
           info->is_animated ? ", animated" : "", file->size);
}

static void write_fields(const RelumeBytes *file, const RelumeImageInfo *info)
{
    json_string("format", info->format);
    json_number("width", info->width);
    json_number("height", info->height);
    json_number("levels", info->levels);
    json_number("faces", info->faces);
    json_number("orientation", info->orientation);
    json_bool("hasAlpha", info->has_alpha);
    json_bool("hasProfile", info->has_profile);
    json_bool("isAnimated", info->is_animated);
    json_string("detail", info->detail);
    json_number("bytes", (double)file->size);
}

static bool describe_file(const char *path)
{
    RelumeBytes file;
    RelumeImageInfo info;
    RelumeError error;
    bool is_good = input_read(path, true, &file, &error) &&
                   (input_is_picture(&file) ? describe_picture(&file, &info, &error)
                                            : !relume_image_describe(file.data, file.size, &info, &error));
    if (!is_good)
        report("%s: %s", path, error.message);
    if (as_json) {
        json_open(NULL, '{');
        json_string("file", path);
        if (is_good)
            write_fields(&file, &info);
        else
            json_string("error", error.message);
        json_close('}');
    } else if (is_good) {
        print_file(path, &file, &info);
    }
    free(file.data);
    return is_good;
}

static const char *take(int option, const char *value)
{
    (void)option, (void)value;
    as_json = true;
    return NULL;
}

static int run(char *const *paths, size_t count)
{
    if (!count)
        return machine_describe(as_json);
    bool are_good = true;
    if (as_json)
        json_open(NULL, '[');
    for (size_t i = 0; i < count; i++)
        are_good &= describe_file(paths[i]);
    if (as_json)
        json_close(']');
    return are_good ? EXIT_SUCCESS : EXIT_FAILURE;
}

static const struct option options[] = {
    {"help", no_argument, NULL, 'h'}, {"json", no_argument, NULL, LONG_OPTION}, {0}};

const Command info_command = {"info", help, ":h", options, take, run};
