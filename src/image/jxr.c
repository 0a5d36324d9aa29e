/* Starts the process that decodes JPEG XR, and takes its answers. */
#include "image/jxr.h"

#include "base/error.h"
#include "base/thread.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define PROGRAM "relume-jxr"
#define WAIT_SLICE_MS 50
#define PIPE_SIZE (1 << 20)

static char program[PATH_MAX];

/* It lies beside the library, the addon or the program that has Relume linked in, or else where it was built. */
__attribute__((constructor)) static void find_program(void)
{
    Dl_info info;
    struct link_map *module = NULL;
    dladdr1(program, &info, (void **)&module, RTLD_DL_LINKMAP);
    /* A program has no name there, and its argv[0] may name anything. */
    const char *path = module && *module->l_name ? module->l_name : "/proc/self/exe";
    char *slash = realpath(path, program) ? strrchr(program, '/') : NULL;
    if (slash)
        snprintf(slash + 1, sizeof program - (size_t)(slash + 1 - program), PROGRAM);
    if (!slash || access(program, X_OK) != 0)
        snprintf(program, sizeof program, "%s", JXR_FOLDER "/" PROGRAM);
}

static bool write_all(int fd, const void *bytes, size_t size)
{
    for (ssize_t written = 0; size; size -= (size_t)written, bytes = (const char *)bytes + written)
        if ((written = write(fd, bytes, size)) < 0)
            return false;
    return true;
}

/* A file in memory, or -1 with errno. With a pipe, the two processes would have to take turns. */
static int write_requests(const JxrPicture *pictures, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += sizeof(JxrRequest) + pictures[i].request.size;
    /* Writing past that limit would end the process. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && size > limit.rlim_cur) {
        errno = EFBIG;
        return -1;
    }
    int fd = memfd_create("relume-jxr", MFD_CLOEXEC);
    bool is_written = fd >= 0;
    for (size_t i = 0; i < count && is_written; i++)
        is_written = write_all(fd, &pictures[i].request, sizeof(JxrRequest)) &&
                     write_all(fd, pictures[i].file, pictures[i].request.size);
    if (is_written && lseek(fd, 0, SEEK_SET) == 0)
        return fd;
    if (fd >= 0)
        close(fd);
    return -1;
}

/* Gives 0 or an errno. */
static int start(int input, int output, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    int cause = posix_spawn_file_actions_init(&actions);
    if (cause)
        return cause;
    if (!(cause = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO)) &&
        !(cause = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO)))
        cause = posix_spawn(child, program, &actions, NULL, (char *[]){program, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

/* False once the process has ended. It limits its own time. */
static bool read_all(int fd, void *bytes, size_t size)
{
    while (size && !thread_is_interrupted()) {
        if (poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, WAIT_SLICE_MS) <= 0)
            continue;
        ssize_t count = read(fd, bytes, size);
        if (count <= 0)
            return false;
        size -= (size_t)count;
        bytes = (char *)bytes + count;
    }
    return !size;
}

static RelumeStatus receive(int fd, JxrPicture *picture, RelumeError *error)
{
    uint8_t verdict = JXR_DAMAGED;
    if (read_all(fd, &verdict, 1) && verdict == JXR_DECODED) {
        RelumeStatus status = bitmap_init(&picture->pixels, picture->request.width, picture->request.height, error);
        if (status || read_all(fd, picture->pixels.pixels, bitmap_area(&picture->pixels) * sizeof(Pixel)))
            return status;
    }
    if (thread_is_interrupted())
        return FAIL_INTERRUPTED(error);
    if (verdict == JXR_NO_MEMORY)
        return FAIL_MEMORY(error);
    return FAIL(error, RELUME_ERR_BAD_DATA, "the ATF file is damaged: a JPEG XR record %s",
                verdict == JXR_UNEXPECTED ? "has the wrong size or pixel format" : "cannot be decoded");
}

/* It first says that it has started, since a missing library would otherwise look like a damaged file. */
static RelumeStatus converse(int fd, pid_t child, JxrPicture *pictures, size_t count, RelumeError *error)
{
    RelumeStatus status = read_all(fd, &(char){0}, 1)
                              ? RELUME_OK
                              : FAIL(error, RELUME_ERR_UNSUPPORTED,
                                     "this ATF file needs %.200s, which did not start; is jxrlib installed?", program);
    for (size_t i = 0; i < count && !status; i++)
        status = receive(fd, &pictures[i], error);
    /* An application may reap children itself, so the id is this child's only while the pipe is open. */
    struct pollfd entry = {.fd = fd};
    if (status && poll(&entry, 1, 0) == 0)
        kill(child, SIGKILL);
    while (waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

RelumeStatus jxr_decode(JxrPicture *pictures, size_t count, RelumeError *error)
{
    int requests = write_requests(pictures, count), answers[2] = {-1, -1};
    pid_t child = 0;
    int cause = requests < 0 || pipe2(answers, O_CLOEXEC) ? errno : 0;
    if (!cause) {
        fcntl(answers[0], F_SETPIPE_SZ, PIPE_SIZE);
        cause = start(requests, answers[1], &child);
        close(answers[1]);
    }
    char text[128];
    RelumeStatus status =
        !cause ? converse(answers[0], child, pictures, count, error)
               : FAIL(error, cause == ENOMEM || cause == EAGAIN ? RELUME_ERR_OUT_OF_MEMORY : RELUME_ERR_UNSUPPORTED,
                      "this ATF file needs %.200s, which cannot be started: %s", program,
                      strerror_r(cause, text, sizeof text));
    if (answers[0] >= 0)
        close(answers[0]);
    if (requests >= 0)
        close(requests);
    return status;
}
