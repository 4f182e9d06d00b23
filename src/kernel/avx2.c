#if defined(__x86_64__)
#define VECTOR_BYTES 32
#define KERNEL lern_kernel_avx2
#define KERNEL_NAME "avx2"
#include "kernel/vector_body.h"
#endif
