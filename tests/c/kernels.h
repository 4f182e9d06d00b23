/* Every kernel under test: those that this CPU runs, and the vector kernel at each width. */
#ifndef LERN_TESTS_KERNELS_H
#define LERN_TESTS_KERNELS_H

#include "kernel/kernel.h"

extern const lern_kernel kernel_width16, kernel_width32, kernel_width64;

/* NULL after the last. */
static inline const lern_kernel *kernel_at(size_t index)
{
    const lern_kernel *const widths[] = {&kernel_width16, &kernel_width32, &kernel_width64};
    const size_t count = sizeof widths / sizeof(const lern_kernel *);
    return index < count ? widths[index] : lern_kernels()[index - count];
}

#endif
