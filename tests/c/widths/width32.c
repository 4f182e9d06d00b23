#define VECTOR_BYTES 32
#define KERNEL kernel_width32
#define KERNEL_NAME "width 32"
#include "kernel/vector_body.h"
