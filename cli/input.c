/* Reading the files that the user names. */
#include "input.h"

#include "report.h"

#include <relume/textures.h>

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FIRST_CAPACITY ((size_t)64 << 10)

bool is_dash(const char *path)
{
    return strcmp(path, "-") == 0;
}

static bool fail_size(RelumeError *error)
{
    return fail(error, "the file is larger than the limit of %zu MiB", RELUME_MAX_FILE_SIZE >> 20);
}

/* The buffer has room for a byte more than is expected, so that the end is seen without growing it. */
static bool read_to_end(int fd, size_t expected, RelumeBytes *file, RelumeError *error)
{
    for (size_t capacity = 0;;) {
        if (file->size > RELUME_MAX_FILE_SIZE)
            return fail_size(error);
        if (file->size == capacity) {
            expected = capacity ? 2 * capacity : expected;
            capacity = (expected < RELUME_MAX_FILE_SIZE ? expected : RELUME_MAX_FILE_SIZE) + 1;
            uint8_t *grown = realloc(file->data, capacity);
            if (!grown)
                return fail(error, "out of memory");
            file->data = grown;
        }
        ssize_t got = read(fd, file->data + file->size, capacity - file->size);
        if (got <= 0)
            return got == 0 || fail_errno(error, "cannot read the file");
        file->size += (size_t)got;
    }
}

static bool read_open_file(int fd, bool allows_pipes, RelumeBytes *file, RelumeError *error)
{
    struct stat status;
    if (fstat(fd, &status))
        return fail_errno(error, "cannot read the file");
    if (allows_pipes && (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)))
        return read_to_end(fd, FIRST_CAPACITY, file, error);
    if (!S_ISREG(status.st_mode))
        return fail(error, "it is a %s, not a regular file",
                    S_ISDIR(status.st_mode)    ? "folder"
                    : S_ISFIFO(status.st_mode) ? "pipe"
                                               : "device");
    if ((uint64_t)status.st_size > RELUME_MAX_FILE_SIZE)
        return fail_size(error);
    return read_to_end(fd, (size_t)status.st_size, file, error);
}

bool input_read(const char *path, bool allows_pipes, RelumeBytes *file, RelumeError *error)
{
    *file = (RelumeBytes){0};
    /* Without O_NONBLOCK, opening a pipe waits for its writer. */
    int fd = allows_pipes && is_dash(path)
                 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                 : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | (allows_pipes ? 0 : O_NONBLOCK));
    if (fd < 0)
        return fail_errno(error, "cannot read the file");
    bool is_read = read_open_file(fd, allows_pipes, file, error);
    close(fd);
    if (!is_read) {
        free(file->data);
        *file = (RelumeBytes){0};
    }
    return is_read;
}

bool input_is_picture(const RelumeBytes *file)
{
    static const char signature[] = "\x89RLM\r\n\x1a\n";
    return file->size >= sizeof signature - 1 && memcmp(file->data, signature, sizeof signature - 1) == 0;
}
