#define VECTOR_BYTES 16
#define KERNEL kernel_width16
#define KERNEL_NAME "width 16"
#include "kernel/vector_body.h"
