/* Small macros that C lacks. MIN, MAX and CLAMP evaluate their arguments twice. */
#pragma once

#include <stddef.h>
#include <sys/param.h>

#define CACHE_LINE 64

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CLAMP(value, low, high) MIN(MAX((value), (low)), (high))
// clang-format off
#define ROUND_UP(value, step) (((value) + (step) - 1) / (step) * (step))
#define CONTAINER_OF(pointer, Type, member) ((Type *)(void *)((char *)(pointer) - offsetof(Type, member)))
// clang-format on
#define ALWAYS_INLINE static inline __attribute__((always_inline))
