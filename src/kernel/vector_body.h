/* The vector kernel. A file that includes this defines VECTOR_BYTES, KERNEL and KERNEL_NAME first, and is
 * compiled for its instruction set. A width that the CPU lacks still works, in pieces, so tests run all. */
#include "kernel/kernel.h"

#include <string.h>

#if defined(__SSE2__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#define INLINE static inline __attribute__((always_inline))

typedef uint64_t bits __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef uint8_t bytes __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef int16_t shorts __attribute__((vector_size(VECTOR_BYTES), may_alias));

enum {
    VECTOR_WORDS = VECTOR_BYTES / 8,
    LANES = VECTOR_BYTES / 2
};

/* A bit for each 64-bit word that is not zero. */
INLINE unsigned nonzero_words(bits vector)
{
#if VECTOR_BYTES == 64 && defined(__AVX512F__)
    return _mm512_test_epi64_mask((__m512i)vector, (__m512i)vector);
#elif VECTOR_BYTES == 32 && defined(__AVX2__)
    return 0xF ^ (unsigned)_mm256_movemask_pd((__m256d)(vector == 0));
#else
    unsigned mask = 0;
    for (unsigned word = 0; word < VECTOR_WORDS; word++)
        mask |= (unsigned)(vector[word] != 0) << word;
    return mask;
#endif
}

/* GCC would otherwise load a vector afresh for each use. */
INLINE bits in_register(bits vector)
{
#if VECTOR_BYTES == 32 && defined(__AVX2__)
    __asm__("" : "+x"(vector));
#endif
    return vector;
}

/* A bit for each byte, all of whose bits are alike, that is set. */
INLINE uint64_t set_bytes(bytes vector)
{
#if VECTOR_BYTES == 64 && defined(__AVX512BW__)
    return _mm512_movepi8_mask((__m512i)vector);
#elif VECTOR_BYTES == 32 && defined(__AVX2__)
    return (uint32_t)_mm256_movemask_epi8((__m256i)vector);
#else
    uint64_t mask = 0;
    for (unsigned word = 0; word < VECTOR_WORDS; word++)
        mask |= (((bits)vector)[word] & 0x8080808080808080U) * 0x0002040810204081U >> 56 << 8 * word;
    return mask;
#endif
}

INLINE shorts least(shorts a, shorts b)
{
#if VECTOR_BYTES == 64 && defined(__AVX512BW__)
    return (shorts)_mm512_min_epi16((__m512i)a, (__m512i)b);
#elif VECTOR_BYTES == 32 && defined(__AVX2__)
    return (shorts)_mm256_min_epi16((__m256i)a, (__m256i)b);
#elif VECTOR_BYTES == 16 && defined(__SSE2__)
    return (shorts)_mm_min_epi16((__m128i)a, (__m128i)b);
#elif VECTOR_BYTES == 16 && defined(__aarch64__)
    return (shorts)vminq_s16((int16x8_t)a, (int16x8_t)b);
#else
    return b ^ ((a ^ b) & (a < b));
#endif
}

#include "kernel/align_body.h"
#include "kernel/sums_body.h"

#include "kernel/count_body.h"

#include "kernel/bounds_body.h"
#include "kernel/common_body.h"
#include "kernel/pairs_body.h"

const lern_kernel KERNEL = {KERNEL_NAME, add, bound, take, count_pairs, reach, collect, align, common};
