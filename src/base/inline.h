/* For a function that must be compiled afresh in each caller, with what that caller knows. */
#ifndef LERN_BASE_INLINE_H
#define LERN_BASE_INLINE_H

#define LERN_INLINE inline __attribute__((always_inline))

#endif
