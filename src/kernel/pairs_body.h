/* The count of pairs.h, with a word in each byte and a bunch in each 64 bits. */

#if (VECTOR_BYTES == 64 && defined(__AVX512BW__)) || (VECTOR_BYTES == 32 && defined(__AVX2__)) ||            \
    (VECTOR_BYTES == 16 && defined(__aarch64__))

/* An entry of a table of 16 for each byte, or 0 if the byte's top bit is set. */
INLINE bytes look_up(const uint8_t *table, bytes indices)
{
#if VECTOR_BYTES == 64
    return (bytes)_mm512_shuffle_epi8(_mm512_broadcast_i32x4(_mm_loadu_si128((const __m128i *)table)),
                                      (__m512i)indices);
#elif VECTOR_BYTES == 32
    return (bytes)_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)table)),
                                      (__m256i)indices);
#else
    return (bytes)vqtbl1q_u8(vld1q_u8(table), (uint8x16_t)(indices & 0x8F));
#endif
}

INLINE bytes gather_letters(const uint8_t *const *bunches, size_t at)
{
#if VECTOR_BYTES == 32
    /* Loading all lanes and blending is quicker than inserting. */
    __m256i all[VECTOR_WORDS];
    EACH_VECTOR (lane, VECTOR_WORDS)
        all[lane] =
            _mm256_broadcastq_epi64(_mm_loadl_epi64((const __m128i *)(bunches[lane] + at * LERN_BUNCH)));
    return (bytes)_mm256_blend_epi32(_mm256_blend_epi32(all[0], all[1], 0x0C),
                                     _mm256_blend_epi32(all[2], all[3], 0xC0), 0xF0);
#else
    bits letters = {0};
    EACH_VECTOR (lane, VECTOR_WORDS) {
        uint64_t word = 0;
        memcpy(&word, bunches[lane] + at * LERN_BUNCH, sizeof word);
        letters[lane] = word;
    }
    return (bytes)letters;
#endif
}

INLINE bytes ones_in_bytes(bytes vector)
{
    static const uint8_t ones[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    return look_up(ones, vector & 15) + look_up(ones, (bytes)((bits)vector >> 4) & 15);
}

/* The set's pairs lie in its first `width` bytes. */
INLINE bytes count_bytes(size_t width, const lern_pair_set *set, const uint8_t *const *bunches, size_t length)
{
    /* The pairs that the last letter begins, that either of the last two begins, and that are whole. */
    bytes last[LERN_SET_BYTES], begun[LERN_SET_BYTES], found[LERN_SET_BYTES], counts = {0};
    const bytes mark = (bytes){0} + set->number[0];
    EACH_VECTOR (byte, width) {
        last[byte] = begun[byte] = look_up(set->first[byte], mark);
        found[byte] = (bytes){0};
    }
    for (size_t at = 0; at < length; at++) {
        const bytes classes = gather_letters(bunches, at);
        const bytes numbers = look_up(set->number, classes + 0x70) | look_up(set->number + 16, classes - 16);
        EACH_VECTOR (byte, width) {
            const bytes first = look_up(set->first[byte], numbers);
            found[byte] |= begun[byte] & look_up(set->second[byte], numbers);
            begun[byte] = last[byte] | first;
            last[byte] = first;
        }
    }
    EACH_VECTOR (byte, width)
        counts += ones_in_bytes(found[byte] | (begun[byte] & look_up(set->second[byte], mark)));
    return counts;
}

INLINE bytes count_set(const lern_pair_set *set, const uint8_t *const *bunches, size_t length)
{
    return set->pairs <= 16   ? count_bytes(2, set, bunches, length)
           : set->pairs <= 24 ? count_bytes(3, set, bunches, length)
                              : count_bytes(LERN_SET_BYTES, set, bunches, length);
}

#else

/* With no shuffle, a word at a time is far quicker than a byte at a time. */
INLINE bytes count_set(const lern_pair_set *set, const uint8_t *const *bunches, size_t length)
{
    uint8_t counts[VECTOR_BYTES];
    for (size_t word = 0; word < VECTOR_BYTES; word++) {
        const uint8_t *letters = bunches[word / LERN_BUNCH] + word % LERN_BUNCH;
        counts[word] = (uint8_t)__builtin_popcount(lern_pairs_in_word(set, letters, length));
    }
    bytes vector;
    memcpy(&vector, counts, sizeof vector);
    return vector;
}

#endif

INLINE bytes count_in_bunches(const lern_pair_count *job, const uint8_t *const *bunches)
{
    bytes counts = {0};
    const bytes most = (bytes){0} + (uint8_t)lern_most_pairs(job->length);
    for (const lern_pair_set *set = job->sets; set < job->sets + job->set_count; set++) {
        counts += count_set(set, bunches, job->length);
        counts ^= (counts ^ most) & (bytes)(counts > most);
    }
    return counts;
}

static size_t count_pairs(const lern_pair_count *job, const uint16_t *bunches, size_t count,
                          uint32_t threshold, lern_column_sum *found)
{
    if (threshold > lern_most_pairs(job->length))
        return 0;
    const lern_column_sum *const start = found;
    for (size_t first = 0; first < count; first += VECTOR_WORDS) {
        const size_t lanes = count - first < VECTOR_WORDS ? count - first : VECTOR_WORDS;
        const uint8_t *letters[VECTOR_WORDS];
        EACH_VECTOR (lane, VECTOR_WORDS)
            letters[lane] =
                job->letters + bunches[first + (lane < lanes ? lane : 0)] * job->length * LERN_BUNCH;
        const bytes counts = count_in_bunches(job, letters);
        uint64_t reached = set_bytes((bytes)(counts >= (uint8_t)threshold));
        for (reached &= UINT64_MAX >> (64 - lanes * LERN_BUNCH); reached; reached &= reached - 1) {
            const size_t byte = (size_t)__builtin_ctzll(reached);
            const size_t column = (size_t)bunches[first + byte / LERN_BUNCH] * LERN_BUNCH + byte % LERN_BUNCH;
            *found++ = (lern_column_sum){(uint16_t)column, counts[byte]};
        }
    }
    return (size_t)(found - start);
}
