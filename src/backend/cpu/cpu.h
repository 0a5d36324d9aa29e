/* The CPU executor. */
#pragma once

#include "backend/backend.h"
#include "backend/cpu/bands.h"

/* NULL when memory has run out. */
Backend *cpu_backend_create(Crew crew, uint64_t budget);
