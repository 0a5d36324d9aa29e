/* The CPU executor. */
#pragma once

#include "backend/backend.h"
#include "base/pool.h"

/* It draws on up to `threads` threads: the caller's and the pool's. NULL when memory has run out. */
Backend *cpu_backend_create(Pool *pool, int threads);
