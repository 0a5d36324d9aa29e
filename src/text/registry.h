/* The fonts that the application has registered. Their typefaces are listed oldest first, and never end. */
#pragma once

#include "text/family.h"

/* NULL if there is none of that name. */
const Family *registry_family(const char *name);

const Family *registry_all(void);
