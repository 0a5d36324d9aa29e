/* Writing files so that each is whole or absent, and none replaces an input or another of them. */
#include "output.h"

#include "input.h"
#include "report.h"
#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <search.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_LINKS 40

/* Only through this can a file that has no name be given one. */
#define DESCRIPTORS "/proc/self/fd"

/* A file that must not be replaced. Names cannot tell: there are links, and file systems that ignore case. */
typedef struct {
    dev_t device;
    ino_t inode;
    const char *reason;
} Protected;

/*
 * A file that is being written, beside the one that it will become. Where the system allows, it has no name until it is
 * whole, so that even a process that is killed leaves nothing behind.
 */
typedef struct Draft {
    LIST_ENTRY(Draft) link; /* among the drafts, once it has a name */
    bool has_name;
    int folder_length; /* of its path, with the slash */
    char path[PATH_MAX + 32];
} Draft;

static sigset_t fatal_signals;
static mode_t new_file_mode;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* for these two */
static void *protected_files;
static LIST_HEAD(, Draft) drafts;

static bool fail_writing(RelumeError *error)
{
    return fail_errno(error, "cannot write the file");
}

static int compare_files(const void *left, const void *right)
{
    const Protected *a = left, *b = right;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->inode > b->inode) - (a->inode < b->inode);
}

/* False when memory has run out. */
static bool protect(const struct stat *status, const char *reason)
{
    Protected *file = malloc(sizeof *file);
    if (!file)
        return false;
    *file = (Protected){status->st_dev, status->st_ino, reason};
    Protected **found = tsearch(file, &protected_files, compare_files);
    if (!found || *found != file)
        free(file);
    return found;
}

/* A thread, unlike a handler, can take the lock. It keeps it, so that nothing is made or renamed afterwards. */
static void *await_signal(void *unused)
{
    int number;
    sigwait(&fatal_signals, &number);
    pthread_mutex_lock(&lock);
    for (const Draft *draft = LIST_FIRST(&drafts); draft; draft = LIST_NEXT(draft, link))
        unlink(draft->path);
    pthread_sigmask(SIG_UNBLOCK, &fatal_signals, NULL);
    raise(number);
    return unused;
}

static bool watch_signals(RelumeError *error)
{
    /* The write that would raise these fails instead, and is reported. */
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGXCPU, SIGUSR1, SIGUSR2, 0};
    sigemptyset(&fatal_signals);
    for (const int *number = numbers; *number; number++) {
        struct sigaction action;
        /* One that nohup or a shell has had ignored stays so. */
        if (sigaction(*number, NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&fatal_signals, *number);
    }
    pthread_sigmask(SIG_BLOCK, &fatal_signals, NULL);
    pthread_t thread;
    if ((errno = pthread_create(&thread, NULL, await_signal, NULL)))
        return fail_errno(error, "cannot start a thread");
    pthread_detach(thread);
    return true;
}

bool output_init(char *const *inputs, size_t count, RelumeError *error)
{
    mode_t mask = umask(0);
    umask(mask);
    new_file_mode = 0666 & ~mask;
    for (size_t i = 0; i < count; i++) {
        struct stat status;
        bool exists = !(is_dash(inputs[i]) ? fstat(STDIN_FILENO, &status) : stat(inputs[i], &status));
        if (exists && S_ISREG(status.st_mode) && !protect(&status, "it is one of the inputs"))
            return fail(error, "out of memory");
    }
    return watch_signals(error);
}

static bool is_stdout(const char *path)
{
    return is_dash(path) || strcmp(path, "/dev/stdout") == 0;
}

bool output_is_stream(const char *path)
{
    struct stat status;
    return is_stdout(path) || strstr(path, "/dev/fd/") == path || strstr(path, DESCRIPTORS "/") == path ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

/* With the lock held. */
static bool may_replace(const char *path, RelumeError *error)
{
    struct stat status;
    if (is_stdout(path) ? fstat(STDOUT_FILENO, &status) : stat(path, &status))
        return errno == ENOENT || fail_writing(error);
    Protected **found = tfind(&(Protected){status.st_dev, status.st_ino, NULL}, &protected_files, compare_files);
    if (found)
        return fail(error, "not overwritten, since %s", (*found)->reason);
    if (is_stdout(path))
        return !isatty(STDOUT_FILENO) || fail(error, "an image is not written to a terminal; redirect it");
    /* A rename would take no notice of a file's being read-only. */
    return access(path, W_OK) == 0 || fail_writing(error);
}

bool output_check(const char *path, RelumeError *error)
{
    pthread_mutex_lock(&lock);
    bool is_allowed = may_replace(path, error);
    pthread_mutex_unlock(&lock);
    return is_allowed;
}

static bool write_all(int fd, const RelumeBytes *bytes, RelumeError *error)
{
    for (size_t done = 0; done < bytes->size;) {
        ssize_t count = write(fd, bytes->data + done, bytes->size - done);
        if (count < 0)
            return fail_writing(error);
        done += (size_t)count;
    }
    return true;
}

static bool write_stream(const char *path, const RelumeBytes *bytes, RelumeError *error)
{
    int fd = is_stdout(path) ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                             : open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY);
    if (fd < 0)
        return fail_writing(error);
    bool is_written = write_all(fd, bytes, error);
    close(fd);
    return is_written;
}

/* A rename would replace a symbolic link, and not what it points to. That need not exist, so realpath will not do. */
static bool follow_links(const char *path, char target[PATH_MAX], RelumeError *error)
{
    size_t length = (size_t)snprintf(target, PATH_MAX, "%s", path);
    for (int links = 0; length < PATH_MAX && links <= MAX_LINKS; links++) {
        char next[PATH_MAX];
        ssize_t size = readlink(target, next, sizeof next);
        if (size <= 0)
            return true;
        size_t kept = *next == '/' ? 0 : (size_t)(text_base_name(target) - target);
        length = kept + (size_t)snprintf(target + kept, PATH_MAX - kept, "%.*s", (int)size, next);
    }
    errno = length < PATH_MAX ? ELOOP : ENAMETOOLONG;
    return fail_writing(error);
}

/* Gives the path of the draft's folder with `name` after it, which becomes the draft's. */
static char *set_path(Draft *draft, const char *name)
{
    snprintf(draft->path + draft->folder_length, sizeof draft->path - (size_t)draft->folder_length, "%s", name);
    return draft->path;
}

/* With the lock held, straight after the call that was to make the name. */
static bool note_name(Draft *draft, bool has_name, RelumeError *error)
{
    if ((draft->has_name = has_name))
        LIST_INSERT_HEAD(&drafts, draft, link);
    return has_name || fail_writing(error);
}

static int open_draft(Draft *draft, const char *target, RelumeError *error)
{
    *draft = (Draft){.folder_length = (int)(text_base_name(target) - target)};
    memcpy(draft->path, target, (size_t)draft->folder_length);
    int fd = access(DESCRIPTORS, X_OK) ? -1 : open(set_path(draft, "."), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
    if (fd >= 0)
        return fd;
    pthread_mutex_lock(&lock);
    fd = mkostemp(set_path(draft, ".relume-XXXXXX"), O_CLOEXEC);
    note_name(draft, fd >= 0, error);
    pthread_mutex_unlock(&lock);
    return fd;
}

/* A link cannot replace a file, so it takes a name of its own first. No other file there has its inode's number. */
static bool name_draft(Draft *draft, int fd, RelumeError *error)
{
    struct stat status;
    if (fstat(fd, &status))
        return fail_writing(error);
    char own[32], name[32];
    snprintf(own, sizeof own, DESCRIPTORS "/%d", fd);
    snprintf(name, sizeof name, ".relume-%llu", (unsigned long long)status.st_ino);
    pthread_mutex_lock(&lock);
    note_name(draft, linkat(AT_FDCWD, own, AT_FDCWD, set_path(draft, name), AT_SYMLINK_FOLLOW) == 0, error);
    pthread_mutex_unlock(&lock);
    return draft->has_name;
}

/* Closes the descriptor. Some file systems tell of a full disk only at the sync or the close. */
static bool fill_draft(Draft *draft, int fd, const char *target, const RelumeBytes *bytes, RelumeError *error)
{
    struct stat old;
    /* It may fail on a file system that has no modes. */
    fchmod(fd, stat(target, &old) ? new_file_mode : old.st_mode & 0777);
    bool is_whole = write_all(fd, bytes, error) && (fsync(fd) == 0 || errno == EINVAL || fail_writing(error)) &&
                    (draft->has_name || name_draft(draft, fd, error));
    return close(fd) == 0 ? is_whole : is_whole && fail_writing(error);
}

/* With the lock held. */
static bool publish(const Draft *draft, const char *target, RelumeError *error)
{
    if (!may_replace(target, error))
        return false;
    if (rename(draft->path, target))
        return fail_writing(error);
    struct stat status;
    return stat(target, &status) || protect(&status, "another input was written there") || fail(error, "out of memory");
}

bool output_write(const char *path, const RelumeBytes *bytes, RelumeError *error)
{
    if (output_is_stream(path))
        return output_check(path, error) && write_stream(path, bytes, error);
    char target[PATH_MAX];
    Draft draft;
    int fd = follow_links(path, target, error) ? open_draft(&draft, target, error) : -1;
    if (fd < 0)
        return false;
    bool is_done = fill_draft(&draft, fd, target, bytes, error);
    pthread_mutex_lock(&lock);
    is_done = is_done && publish(&draft, target, error);
    if (draft.has_name && !is_done)
        unlink(draft.path);
    if (draft.has_name)
        LIST_REMOVE(&draft, link);
    pthread_mutex_unlock(&lock);
    return is_done;
}

bool output_make_folder(const char *path, RelumeError *error)
{
    char *part = strdup(path);
    if (!part)
        return fail(error, "out of memory");
    /* Whatever goes wrong above the folder shows in the last step. */
    for (char *slash = part; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        mkdir(part, 0777);
    }
    free(part);
    struct stat status;
    if (mkdir(path, 0777) && (errno != EEXIST || stat(path, &status) || !S_ISDIR(status.st_mode)))
        return fail_errno(error, "cannot make the folder");
    return true;
}
