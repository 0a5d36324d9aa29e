/* Identities for immutable things. */
#include "base/id.h"

uint64_t id_next(void)
{
    static _Atomic uint64_t last;
    return ++last;
}
