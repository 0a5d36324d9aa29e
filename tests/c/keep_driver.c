/* Lavapipe keeps a few blocks in its globals, which LeakSanitizer takes for leaks once the loader has unloaded it. */
#include <dlfcn.h>

__attribute__((constructor)) static void keep_driver(void)
{
    dlopen("libvulkan_lvp.so", RTLD_NOW | RTLD_NODELETE);
}
