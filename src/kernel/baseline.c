/* 128-bit vectors, which every x86-64 (as SSE2) and every AArch64 (as NEON) has. */
#define VECTOR_BYTES 16
#define KERNEL lern_kernel_baseline
#if defined(__aarch64__)
#define KERNEL_NAME "neon"
#else
#define KERNEL_NAME "baseline"
#endif
#include "kernel/vector_body.h"
