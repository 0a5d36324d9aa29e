/*
 * Draws a badge with the canvas, and saves it as a PNG file. It needs no host, GPU or compositor.
 *
 *     build/badge FILE [TEXT]
 */
#include <relume/canvas.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

static void draw_plate(RelumeCanvas *canvas)
{
    const RelumeColorStop stops[] = {{0, 0x4f46e5ff}, {1, 0x0891b2ff}};
    RelumeGradient gradient = {.from = {20, 20}, .to = {380, 120}, .stops = stops, .stop_count = 2};
    relume_canvas_save(canvas);
    relume_canvas_set_gradient(canvas, RELUME_FILL, &gradient);
    relume_canvas_set_shadow_color(canvas, 0x00000080);
    relume_canvas_set(canvas, RELUME_SHADOW_BLUR, 12);
    relume_canvas_set(canvas, RELUME_SHADOW_OFFSET_Y, 4);
    relume_path_round_rect(relume_canvas_path(canvas), (RelumeRect){20, 20, 360, 100},
                           (RelumePoint[]){{24, 24}, {24, 24}, {24, 24}, {24, 24}});
    relume_canvas_fill(canvas, NULL, RELUME_NONZERO);
    relume_canvas_restore(canvas);
}

static void draw_label(RelumeCanvas *canvas, const char *text)
{
    RelumePath *path = relume_canvas_path(canvas);
    relume_path_reset(path);
    relume_path_arc(path, 72, 70, 26, -M_PI / 2, M_PI, false);
    relume_canvas_set_color(canvas, RELUME_STROKE, 0xfde047ff);
    relume_canvas_set(canvas, RELUME_LINE_WIDTH, 9);
    relume_canvas_set(canvas, RELUME_LINE_CAP, RELUME_CAP_ROUND);
    relume_canvas_stroke(canvas, NULL);

    relume_canvas_set_color(canvas, RELUME_FILL, 0xffffffff);
    relume_canvas_set_string(canvas, RELUME_FONT, "bold 44px sans-serif");
    relume_canvas_set(canvas, RELUME_TEXT_BASELINE, RELUME_BASELINE_MIDDLE);
    relume_canvas_draw_text(canvas, RELUME_FILL, text, strlen(text), (RelumePoint){124, 70}, 236);
}

static bool save(const char *path, const RelumeBytes *png)
{
    FILE *file = fopen(path, "wb");
    bool is_written = file && fwrite(png->data, png->size, 1, file) == 1;
    return file && fclose(file) == 0 && is_written;
}

int main(int count, char **arguments)
{
    if (count < 2) {
        fprintf(stderr, "usage: %s FILE [TEXT]\n", arguments[0]);
        return 2;
    }
    RelumeError error;
    RelumeBytes png = {0};
    RelumeCanvas *canvas = relume_canvas_create(400, 140, NULL, &error);
    draw_plate(canvas);
    draw_label(canvas, count > 2 ? arguments[2] : "Relume");

    int status = 1;
    if (!canvas || relume_canvas_check(canvas, &error) || relume_canvas_encode(canvas, RELUME_PNG, 0, &png, &error))
        fprintf(stderr, "%s\n", error.message);
    else if (!save(arguments[1], &png))
        perror(arguments[1]);
    else
        status = 0;
    relume_free(png.data);
    relume_canvas_destroy(canvas);
    return status;
}
