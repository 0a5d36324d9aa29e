/* Pixel buffers that are shared with the compositor. */
#include "display/wayland/presenter.h"

#include "base/error.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static size_t size_of(const Bitmap *bitmap)
{
    return (size_t)bitmap->stride * (size_t)bitmap->height * sizeof(Pixel);
}

static void on_release(void *data, struct wl_buffer *handle)
{
    (void)handle;
    ((ShmBuffer *)data)->busy = false;
}

RelumeStatus shm_buffer_init(ShmBuffer *buffer, struct wl_shm *shm, int32_t width, int32_t height, bool is_opaque,
                             RelumeError *error)
{
    static const struct wl_buffer_listener listener = {on_release};
    *buffer = (ShmBuffer){.bitmap = {NULL, width, height, bitmap_target_stride(width)}, .is_opaque = is_opaque};
    size_t size = size_of(&buffer->bitmap);
    int fd = memfd_create("relume-frame", MFD_CLOEXEC);
    void *pixels = fd >= 0 && ftruncate(fd, (off_t)size) == 0
                       ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)
                       : MAP_FAILED;
    if (pixels != MAP_FAILED) {
        buffer->bitmap.pixels = pixels;
        struct wl_shm_pool *pool = wl_shm_create_pool(shm, fd, (int32_t)size);
        if (pool) {
            buffer->handle =
                wl_shm_pool_create_buffer(pool, 0, width, height, buffer->bitmap.stride * (int32_t)sizeof(Pixel),
                                          is_opaque ? WL_SHM_FORMAT_XRGB8888 : WL_SHM_FORMAT_ARGB8888);
            wl_shm_pool_destroy(pool);
        }
    }
    int cause = errno;
    if (fd >= 0)
        close(fd);
    if (!buffer->handle) {
        char text[128];
        shm_buffer_finish(buffer);
        return FAIL(error, RELUME_ERR_OUT_OF_MEMORY, "cannot share a %dx%d frame with the compositor: %s", width,
                    height, strerror_r(cause, text, sizeof text));
    }
    wl_buffer_add_listener(buffer->handle, &listener, buffer);
    return RELUME_OK;
}

void shm_buffer_finish(ShmBuffer *buffer)
{
    if (buffer->handle)
        wl_buffer_destroy(buffer->handle);
    if (buffer->bitmap.pixels)
        munmap(buffer->bitmap.pixels, size_of(&buffer->bitmap));
    tiles_finish(&buffer->tiles);
    *buffer = (ShmBuffer){0};
}
