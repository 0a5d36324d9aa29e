/* Instruction sets. A file whose name ends in "kernels.c" is compiled once for each, and all give the same bytes. */
#pragma once

typedef enum { SET_PORTABLE, SET_SSE41, SET_AVX2, SET_AVX512 } InstructionSet;

/* The names of a function's copies, in that order. */
#ifdef __x86_64__
#define IN_EACH_SET(name) name##_portable, name##_sse41, name##_avx2, name##_avx512
#else
#define IN_EACH_SET(name) name##_portable
#endif

/* In such a file, the name of its own copy. */
#define IN_THIS_SET(name) JOIN_EXPANDED(name, INSTRUCTION_SET)
#define JOIN_EXPANDED(name, set) JOIN_NAMES(name, set)
#define JOIN_NAMES(name, set) name##_##set

/* The widest that the processor runs, and no wider than the one that RELUME_CPU names now. */
InstructionSet processor_choose_set(void);

/* The same as of its first call. A worker that read the environment each time would race with a setenv. */
InstructionSet processor_set(void);

const char *instruction_set_name(InstructionSet set);
