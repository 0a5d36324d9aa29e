/* Chooses an instruction set. */
#include "base/processor.h"

#include "base/macros.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

const char *instruction_set_name(InstructionSet set)
{
    static const char *const names[] = {"portable", "sse4.1", "avx2", "avx512"};
    return names[set];
}

InstructionSet processor_choose_set(void)
{
#ifdef __x86_64__
    const bool supported[] = {
        true, __builtin_cpu_supports("sse4.1"), __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"),
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")};
#else
    const bool supported[] = {true};
#endif
    const char *limit = getenv("RELUME_CPU");
    InstructionSet set = SET_PORTABLE;
    while (set + 1 < COUNT_OF(supported) && supported[set + 1] &&
           !(limit && strcmp(limit, instruction_set_name(set)) == 0))
        set++;
    return set;
}

static InstructionSet chosen;

static void choose(void)
{
    chosen = processor_choose_set();
}

InstructionSet processor_set(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose);
    return chosen;
}
