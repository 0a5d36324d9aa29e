/* Reading a whole file. */
#include "base/file.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A long path is cut, so that the cause after it fits in the message. */
#define PATH_SHOWN 250

void file_blame(const char *path, RelumeError *error)
{
    if (error)
        error_set(error, error->code, "'%.*s': %s", PATH_SHOWN, path, error->message);
}

RelumeStatus file_check_size(uint64_t size, size_t limit, RelumeError *error)
{
    if (size > limit)
        return FAIL(error, RELUME_ERR_LIMIT, "the file is larger than the limit of %zu MiB", limit >> 20);
    return RELUME_OK;
}

static RelumeStatus fail_io(RelumeError *error)
{
    char text[128];
    return FAIL(error, RELUME_ERR_IO, "cannot read the file: %s", strerror_r(errno, text, sizeof text));
}

static RelumeStatus read_open_file(int fd, size_t limit, RelumeBytes *bytes, RelumeError *error)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return fail_io(error);
    if (!S_ISREG(status.st_mode))
        return FAIL(error, RELUME_ERR_IO, "it is %s, not a regular file",
                    S_ISDIR(status.st_mode) ? "a folder" : "a pipe or a device");
    if (file_check_size((uint64_t)status.st_size, limit, error))
        return RELUME_ERR_LIMIT;

    size_t size = (size_t)status.st_size, filled = 0;
    uint8_t *data = malloc(size + 1);
    if (!data)
        return FAIL_MEMORY(error);
    for (ssize_t got = 1; got > 0 && filled < size; filled += (size_t)got) {
        got = read(fd, data + filled, size - filled);
        if (got < 0) {
            RelumeStatus failure = fail_io(error);
            free(data);
            return failure;
        }
    }
    *bytes = (RelumeBytes){data, filled};
    return RELUME_OK;
}

RelumeStatus file_read(const char *path, size_t limit, RelumeBytes *bytes, RelumeError *error)
{
    /* Without O_NONBLOCK, opening a pipe would wait for its writer. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0)
        return fail_io(error);
    RelumeStatus status = read_open_file(fd, limit, bytes, error);
    close(fd);
    return status;
}

void relume_free(void *data)
{
    free(data);
}
