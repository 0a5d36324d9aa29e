/* The spill file. Room comes in classes of size, eight to a doubling, and freed room goes to the next of its class. */
#include "content/spill.h"

#include "base/array.h"
#include "base/error.h"
#include "base/macros.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/vfs.h>
#include <unistd.h>
#include <zlib.h>

#define PAGE 4096
#define CLASSES 256

static struct {
    pthread_mutex_t lock;
    int fd;       /* open while there are users, who may use it without the lock */
    size_t users; /* extents */
    int64_t end;
    ARRAY(int64_t) holes[CLASSES];
} file = {.lock = PTHREAD_MUTEX_INITIALIZER};

static int open_in(const char *folder, const char *below, bool must_be_disk)
{
    char path[PATH_MAX];
    if (!folder || snprintf(path, sizeof path, "%s%s/relume-XXXXXX", folder, below) >= (int)sizeof path)
        return -1;
    int fd = mkostemp(path, O_CLOEXEC);
    struct statfs system;
    if (fd >= 0 && (unlink(path) != 0 || (must_be_disk && fstatfs(fd, &system) == 0 &&
                                          (system.f_type == TMPFS_MAGIC || system.f_type == RAMFS_MAGIC)))) {
        close(fd);
        return -1;
    }
    return fd;
}

/* A file system in memory would save nothing. */
static int open_file(void)
{
    const char *chosen = secure_getenv("RELUME_BACKUP_DIR");
    if (chosen && *chosen)
        return open_in(chosen, "", false);
    const char *places[][2] = {{secure_getenv("TMPDIR"), ""},
                               {"/var/tmp", ""},
                               {secure_getenv("XDG_CACHE_HOME"), ""},
                               {secure_getenv("HOME"), "/.cache"},
                               {"/tmp", ""}};
    int fd = -1;
    for (size_t i = 0; i < COUNT_OF(places) && fd < 0; i++)
        fd = places[i][0] && places[i][0][0] == '/' ? open_in(places[i][0], places[i][1], true) : -1;
    return fd;
}

static int class_of(size_t size, int64_t *room)
{
    size_t steps = (size + PAGE - 1) / PAGE;
    int doublings = 0;
    for (; steps > 16; doublings++)
        steps = (steps + 1) / 2;
    *room = (int64_t)(steps * PAGE) << doublings;
    return doublings * 8 + (int)steps;
}

static bool reserve(Extent *extent)
{
    int64_t room;
    int class = class_of(extent->size, &room);
    pthread_mutex_lock(&file.lock);
    bool is_open = file.users || (file.fd = open_file()) >= 0;
    if (is_open) {
        file.users++;
        extent->offset = file.holes[class].count ? file.holes[class].items[--file.holes[class].count] : file.end;
        file.end = MAX(file.end, extent->offset + room);
    }
    pthread_mutex_unlock(&file.lock);
    return is_open;
}

void spill_free(Extent *extent)
{
    if (!extent->size)
        return;
    int64_t room;
    int class = class_of(extent->size, &room), unused = -1;
    fallocate(file.fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, extent->offset, room);
    pthread_mutex_lock(&file.lock);
    int64_t *hole = ARRAY_PUSH(&file.holes[class]);
    if (hole)
        *hole = extent->offset;
    if (--file.users == 0) {
        unused = file.fd;
        file.end = 0;
        for (int i = 0; i < CLASSES; i++) {
            free(file.holes[i].items);
            file.holes[i].items = NULL;
            file.holes[i].count = file.holes[i].capacity = 0;
        }
    }
    pthread_mutex_unlock(&file.lock);
    if (unused >= 0)
        close(unused);
    *extent = (Extent){0};
}

bool spill_write(RelumeBytes bytes, Extent *extent)
{
    Extent made = {.size = bytes.size, .checksum = (uint32_t)crc32_z(0, bytes.data, bytes.size)};
    if (!reserve(&made))
        return false;
    /* Allocating first makes a full disk say so now, and not when the kernel gets round to writing. */
    bool written = posix_fallocate(file.fd, made.offset, (off_t)bytes.size) == 0;
    for (ssize_t done = 0, count; written && (size_t)done < bytes.size; done += count)
        written = (count = pwrite(file.fd, bytes.data + done, bytes.size - (size_t)done, made.offset + done)) > 0;
    if (written)
        *extent = made;
    else
        spill_free(&made);
    return written;
}

RelumeStatus spill_read(Extent extent, RelumeBytes *bytes, RelumeError *error)
{
    uint8_t *data = malloc(extent.size);
    if (!data)
        return FAIL_MEMORY(error);
    bool is_read = true;
    for (ssize_t done = 0, count; is_read && (size_t)done < extent.size; done += count)
        is_read = (count = pread(file.fd, data + done, extent.size - (size_t)done, extent.offset + done)) > 0;
    if (!is_read || crc32_z(0, data, extent.size) != extent.checksum) {
        free(data);
        return FAIL(error, RELUME_ERR_IO, "the disk did not give a texture's backup back; update that texture");
    }
    *bytes = (RelumeBytes){data, extent.size};
    return RELUME_OK;
}
