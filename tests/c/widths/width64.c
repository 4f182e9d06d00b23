#define VECTOR_BYTES 64
#define KERNEL kernel_width64
#define KERNEL_NAME "width 64"
#include "kernel/vector_body.h"
