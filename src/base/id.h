/* Identities for immutable things, which caches and tallies use as keys. */
#pragma once

#include <stdint.h>

/* Never 0, and never the same twice in a process. */
uint64_t id_next(void);
