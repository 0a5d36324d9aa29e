/* Shows a window and prints the kind of each signal of its input, and any text, until its compositor is gone. */
#include <relume/relume.h>

#include <poll.h>
#include <stdio.h>

static void print(const RelumeSignal *signal, void *is_done)
{
    printf("%d%s\n", signal->kind, signal->kind == RELUME_SIGNAL_TEXT ? signal->value.text : "");
    *(bool *)is_done |= signal->kind == RELUME_SIGNAL_DISCONNECTED;
}

int main(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    RelumeHost *host = relume_host_create(NULL, NULL);
    RelumeResult display, surface, blender;
    relume_host_connect(host, NULL, &(RelumeConnectOptions){.backend = RELUME_BACKEND_CPU}, relume_into(&display));
    relume_await(host, &display);
    RelumeSurfaceOptions options = {.width = 9, .height = 9, .undecorated = true};
    relume_display_create_surface(display.value.display, &options, relume_into(&surface));
    relume_await(host, &surface);
    relume_surface_create_blender(surface.value.surface, NULL, relume_into(&blender));
    bool is_done = relume_await(host, &blender);
    relume_object_connect(RELUME_OBJECT(display.value.display), RELUME_SIGNAL_DISCONNECTED, print, &is_done);
    for (RelumeSignalKind kind = RELUME_SIGNAL_POINTER_ENTER; kind <= RELUME_SIGNAL_BLUR; kind++)
        relume_object_connect(RELUME_OBJECT(surface.value.surface), kind, print, &is_done);
    RelumeBuilder *builder = relume_builder_create();
    RelumeScene *scene = relume_builder_build(builder, NULL);
    relume_blender_update(blender.value.blender, scene, (RelumeCompletion){0});
    relume_scene_release(scene);
    relume_builder_destroy(builder);
    puts("ready");
    while (!is_done) {
        poll(&(struct pollfd){.fd = relume_host_fd(host), .events = POLLIN}, 1, -1);
        relume_host_dispatch(host);
    }
    relume_host_dispose(host);
}
