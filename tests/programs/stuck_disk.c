/* Preloaded, it makes fsync wait for ever, so that a test can interrupt a program in the middle of a write. */
#include <unistd.h>

int fsync(int fd)
{
    (void)fd;
    for (;;)
        pause();
}
