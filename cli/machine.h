/* Describing the compositor, its monitors and the Vulkan devices. */
#pragma once

#include <stdbool.h>

/* Prints to stdout, and gives the exit code. */
int machine_describe(bool as_json);
