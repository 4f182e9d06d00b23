#if defined(__x86_64__)
#define VECTOR_BYTES 64
#define KERNEL lern_kernel_avx512
#define KERNEL_NAME "avx512"
#include "kernel/vector_body.h"
#endif
