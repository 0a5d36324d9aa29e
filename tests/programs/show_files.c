/* show_files cpu|vulkan FILE...: loads each file, fits it to the stage, and writes the frame's bytes or its error. */
#include "../c/support.h"

#include <stdio.h>

static RelumeStatus show(Stage *stage, const char *path)
{
    if (AWAIT(stage, relume_textures_from_bitmap, stage->textures, &(RelumeSource){.path = path}, NULL))
        return stage->result.error.code;
    relume_builder_add_texture_rect(stage->builder, stage->result.value.texture, (RelumeRect){0, 0, 64, 48}, NULL);
    return stage_draw(stage);
}

int main(int count, char **words)
{
    Stage stage;
    if (count < 2 ||
        stage_open(&stage, "headless", strcmp(words[1], "cpu") ? RELUME_BACKEND_VULKAN : RELUME_BACKEND_CPU))
        return 1;
    for (int i = 2; i < count; i++) {
        if (show(&stage, words[i])) {
            fprintf(stderr, "%s: %s\n", words[i], stage.result.error.message);
            continue;
        }
        const RelumePixels *frame = &stage.result.value.pixels;
        fwrite(frame->data, 4, (size_t)frame->width * (size_t)frame->height, stdout);
        relume_free(frame->data);
    }
    stage_close(&stage);
}
