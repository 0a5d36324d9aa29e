/* Keeps libdecor from its GTK plugin. */
#pragma once

#include <stdbool.h>

/* These go around libdecor_new, on any thread. After false, libdecor must not start, and nothing is to be restored. */
bool plugins_restrict(void);
void plugins_restore(void);
