/*
 * Keeps libdecor from its GTK plugin, which it prefers, and which in 0.2.2 starts GTK on whatever thread calls. Only
 * LIBDECOR_PLUGIN_DIR has a say in the choice, so for a moment that names a folder of links to the other plugins.
 */
#include "display/wayland/plugins.h"

#include "base/array.h"

#include <dirent.h>
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define VARIABLE "LIBDECOR_PLUGIN_DIR"
#define PREFIX VARIABLE "="
#define PREFIX_LENGTH (sizeof PREFIX - 1)

typedef bool Visit(const char *path, const char *name);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int users;
static bool is_restricted;
static char own_entry[PATH_MAX] = PREFIX, *replaced_entry;
static char *const own_folder = own_entry + PREFIX_LENGTH;
static int link_count;
static ARRAY(char **) environments; /* never freed, as another thread may be reading one */

/* Where libdecor looks, with colons between the folders. To be freed. */
static char *search_path(void)
{
    const char *given = getenv(VARIABLE);
    if (given)
        return strdup(given);
    char origin[PATH_MAX], *path = NULL;
    void *library = dlopen("libdecor-0.so.0", RTLD_LAZY | RTLD_NOLOAD);
    if (!library)
        return NULL;
    if (dlinfo(library, RTLD_DI_ORIGIN, origin) || asprintf(&path, "%s/libdecor/plugins-1", origin) < 0)
        path = NULL;
    dlclose(library);
    return path;
}

/* False if a visit was, which is then the last. */
static bool visit_folder(const char *given, Visit *visit)
{
    char folder[PATH_MAX], path[PATH_MAX + NAME_MAX + 1];
    DIR *listing = realpath(given, folder) ? opendir(folder) : NULL;
    if (!listing)
        return true;
    bool going = true;
    for (const struct dirent *entry; going && (entry = readdir(listing));) {
        const char *ending = strrchr(entry->d_name, '.');
        snprintf(path, sizeof path, "%s/%s", folder, entry->d_name);
        going = !ending || strcmp(ending, ".so") != 0 || visit(path, entry->d_name);
    }
    closedir(listing);
    return going;
}

static bool visit_plugins(const char *folders, Visit *visit)
{
    bool going = true;
    for (const char *end; going && *folders; folders = *end ? end + 1 : end) {
        char folder[PATH_MAX];
        end = strchrnul(folders, ':');
        snprintf(folder, sizeof folder, "%.*s", (int)(end - folders), folders);
        going = visit_folder(folder, visit);
    }
    return going;
}

static bool is_harmless(const char *path, const char *name)
{
    (void)path;
    return !strstr(name, "gtk");
}

static bool link_if_harmless(const char *path, const char *name)
{
    char link[PATH_MAX + NAME_MAX + 16];
    snprintf(link, sizeof link, "%s/%d-%s", own_folder, link_count++, name);
    return !is_harmless(path, name) || symlink(path, link) == 0;
}

static bool remove_link(const char *path, const char *name)
{
    (void)name;
    unlink(path);
    return true;
}

static void remove_own_folder(void)
{
    visit_folder(own_folder, remove_link);
    rmdir(own_folder);
}

/* setenv frees the list under the other threads' getenv, so this makes a new one. NULL unsets the variable. */
static bool set_entry(char *entry, char **before)
{
    char **old = environ;
    size_t count = 0, kept = 0;
    while (old && old[count])
        count++;
    char **list = calloc(count + 2, sizeof *list);
    if (!list || !ARRAY_RESERVE(&environments, environments.count + 1)) {
        free(list);
        return false;
    }
    *before = NULL;
    for (size_t i = 0; i < count && old[i]; i++) {
        if (strncmp(old[i], PREFIX, PREFIX_LENGTH) == 0)
            *before = old[i];
        else
            list[kept++] = old[i];
    }
    list[kept] = entry;
    environments.items[environments.count++] = list;
    __atomic_store_n(&environ, list, __ATOMIC_RELEASE);
    return true;
}

static bool offer_only_harmless(const char *folders)
{
    const char *parent = secure_getenv("XDG_RUNTIME_DIR");
    bool is_usable = parent && parent[0] == '/' && !strchr(parent, ':');
    snprintf(own_folder, sizeof own_entry - PREFIX_LENGTH, "%s/relume-decor-XXXXXX", is_usable ? parent : "/tmp");
    if (!mkdtemp(own_folder))
        return false;
    link_count = 0;
    is_restricted = visit_plugins(folders, link_if_harmless) && set_entry(own_entry, &replaced_entry);
    if (!is_restricted)
        remove_own_folder();
    return is_restricted;
}

bool plugins_restrict(void)
{
    pthread_mutex_lock(&lock);
    char *folders = is_restricted ? NULL : search_path();
    bool is_safe = is_restricted || (folders && (visit_plugins(folders, is_harmless) || offer_only_harmless(folders)));
    free(folders);
    users += is_safe;
    pthread_mutex_unlock(&lock);
    return is_safe;
}

void plugins_restore(void)
{
    pthread_mutex_lock(&lock);
    if (--users == 0 && is_restricted && set_entry(replaced_entry, &(char *){NULL})) {
        remove_own_folder();
        is_restricted = false;
    }
    pthread_mutex_unlock(&lock);
}
