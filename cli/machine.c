/* Describing the compositor, its monitors and the Vulkan devices. */
#include "machine.h"

#include "json.h"
#include "report.h"
#include "text.h"

#include <relume/devices.h>

#include <stdlib.h>

static const char *const kinds[] = {
    [RELUME_DEVICE_OTHER] = "other",       [RELUME_DEVICE_INTEGRATED] = "integrated",
    [RELUME_DEVICE_DISCRETE] = "discrete", [RELUME_DEVICE_VIRTUAL] = "virtual",
    [RELUME_DEVICE_SOFTWARE] = "software",
};

static const char *backend_name(const RelumeSurvey *survey)
{
    return survey->backend == RELUME_BACKEND_VULKAN ? "vulkan" : "cpu";
}

static void print_text(const char *before, const char *text, const char *after)
{
    fputs(before, stdout);
    text_write(stdout, text);
    fputs(after, stdout);
}

static void print_monitor(const RelumeMonitor *monitor)
{
    print_text("  ", monitor->name, ": ");
    printf("%dx%d pixels", monitor->pixel_width, monitor->pixel_height);
    if (monitor->refresh_rate > 0)
        printf(" at %.4g Hz", monitor->refresh_rate);
    printf(", scale %.4g, %dx%d points at %d,%d", monitor->scale, monitor->width, monitor->height, monitor->x,
           monitor->y);
    if (monitor->rotation)
        printf(", rotated %d degrees", monitor->rotation);
    if (monitor->flipped)
        fputs(", flipped", stdout);
    if (*monitor->description)
        print_text(" (", monitor->description, ")");
    putchar('\n');
}

static void print_device(const RelumeDevice *device)
{
    print_text("  ", device->name, ": ");
    printf("%s, Vulkan %s, %.0f MiB, images up to %u a side%s%s%s\n", kinds[device->kind], device->vulkan_version,
           (double)device->memory / (1 << 20), device->max_side, device->samples_bc ? ", BC textures" : "",
           device->samples_etc ? ", ETC textures" : "", device->is_usable ? "" : "; cannot draw on this display");
}

static void print_survey(const RelumeSurvey *survey)
{
    if (survey->display_error.code) {
        print_text("Compositor: none (", survey->display_error.message, ")\n");
    } else {
        print_text("Compositor: ", *survey->compositor ? survey->compositor : "unnamed", "");
        print_text(" at ", survey->display, "\n");
    }
    puts(survey->monitors.count ? "Monitors:" : "Monitors: none");
    for (size_t i = 0; i < survey->monitors.count; i++)
        print_monitor(&survey->monitors.items[i]);
    if (survey->device_count)
        puts("Vulkan devices:");
    else
        print_text("Vulkan devices: none (", survey->vulkan_error.message, ")\n");
    for (size_t i = 0; i < survey->device_count; i++)
        print_device(&survey->devices[i]);
    printf("Back end%s: %s", survey->display_error.code ? " for headless surfaces" : "", backend_name(survey));
    print_text(", on ", survey->device, "\n");
    print_text("  because ", survey->reason, "\n");
}

static void write_monitor(const RelumeMonitor *monitor)
{
    json_open(NULL, '{');
    json_string("name", monitor->name);
    json_string("description", monitor->description);
    json_number("x", monitor->x);
    json_number("y", monitor->y);
    json_number("width", monitor->width);
    json_number("height", monitor->height);
    json_number("pixelWidth", monitor->pixel_width);
    json_number("pixelHeight", monitor->pixel_height);
    json_number("widthMm", monitor->width_mm);
    json_number("heightMm", monitor->height_mm);
    json_number("rotation", monitor->rotation);
    json_bool("flipped", monitor->flipped);
    json_number("scale", monitor->scale);
    json_number("refreshRate", monitor->refresh_rate);
    json_close('}');
}

static void write_device(const RelumeDevice *device)
{
    json_open(NULL, '{');
    json_string("name", device->name);
    json_string("kind", kinds[device->kind]);
    json_string("vulkanVersion", device->vulkan_version);
    json_number("vendorId", device->vendor_id);
    json_number("deviceId", device->device_id);
    json_number("memory", (double)device->memory);
    json_number("maxSide", device->max_side);
    json_bool("samplesBc", device->samples_bc);
    json_bool("samplesEtc", device->samples_etc);
    json_bool("usable", device->is_usable);
    json_close('}');
}

static void write_survey(const RelumeSurvey *survey)
{
    json_open(NULL, '{');
    json_string("version", VERSION);
    json_open("compositor", '{');
    json_string("display", survey->display);
    json_string("name", *survey->compositor ? survey->compositor : NULL);
    json_string("error", survey->display_error.code ? survey->display_error.message : NULL);
    json_close('}');
    json_open("monitors", '[');
    for (size_t i = 0; i < survey->monitors.count; i++)
        write_monitor(&survey->monitors.items[i]);
    json_close(']');
    json_open("vulkan", '{');
    json_open("devices", '[');
    for (size_t i = 0; i < survey->device_count; i++)
        write_device(&survey->devices[i]);
    json_close(']');
    json_string("error", survey->vulkan_error.code ? survey->vulkan_error.message : NULL);
    json_close('}');
    json_open("backend", '{');
    json_string("name", backend_name(survey));
    json_string("device", survey->device);
    json_string("reason", survey->reason);
    json_close('}');
    json_close('}');
}

int machine_describe(bool as_json)
{
    RelumeError error;
    RelumeSurvey *survey = relume_survey(NULL, &error);
    if (!survey) {
        report("%s", error.message);
        return EXIT_FAILURE;
    }
    (as_json ? write_survey : print_survey)(survey);
    relume_free(survey);
    return EXIT_SUCCESS;
}
