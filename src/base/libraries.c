/* Keeping shared libraries loaded. The dynamic linker lists them in the order that they came. */
#include "base/libraries.h"

#include <dlfcn.h>
#include <link.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t wanted, seen;
    char *name;
} Search;

static int visit(struct dl_phdr_info *library, size_t size, void *context)
{
    (void)size;
    Search *search = context;
    if (search->seen++ != search->wanted)
        return 0;
    search->name = strdup(library->dlpi_name);
    return 1;
}

size_t libraries_count(void)
{
    Search search = {.wanted = SIZE_MAX};
    dl_iterate_phdr(visit, &search);
    return search.seen;
}

void libraries_keep_after(size_t count)
{
    /* One search for each, since dlopen could deadlock inside dl_iterate_phdr. */
    for (Search search = {.wanted = count}; dl_iterate_phdr(visit, &search); search = (Search){.wanted = ++count}) {
        void *library = search.name ? dlopen(search.name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) : NULL;
        if (library)
            dlclose(library);
        free(search.name);
    }
}
