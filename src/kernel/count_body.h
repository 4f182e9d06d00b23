/* Sums of rows of weight 1, which stay in registers from start to end (Harley and Seal's counter). */

enum {
    FEW_PLANES = 5,
    STRIPE_PLANES = 8,
    STRIPE_BYTES = LERN_STRIPE / 8,
    /* The vectors worked on together: their planes and carries fill 16 registers. */
    PAIR = LINE_VECTORS < 2 ? 1 : 2
};

/* One vector's counts. Its columns lie `low` bytes into each row; a vector wider than a stripe may take its
 * upper half from elsewhere. All but the planes and the offsets is known when compiling. */
typedef struct counter {
    bits planes[STRIPE_PLANES];
    size_t plane_count, low, high;
    bool in_halves;
} counter;

INLINE bits row_vector(const counter *at, const lern_addend *row)
{
    const char *bytes = (const char *)row->bits;
#if VECTOR_BYTES == 64
    if (at->in_halves)
        return join_halves(bytes + at->low, bytes + at->high);
#endif
    return in_register(*(const bits *)(bytes + at->low));
}

/* Adds two vectors to `total`, and gives the carry. */
INLINE bits add_two(bits *total, bits a, bits b)
{
    const bits odd = a ^ b, carry = (a & b) | (*total & odd);
    *total ^= odd;
    return carry;
}

INLINE void carry_up(counter *at, size_t first_plane, bits carry)
{
    EACH_VECTOR (plane, at->plane_count)
        if (plane >= first_plane) {
            const bits next = at->planes[plane] & carry;
            at->planes[plane] ^= carry;
            carry = next;
        }
}

INLINE bits add_two_rows(counter *at, const lern_addend *rows)
{
    return add_two(&at->planes[0], row_vector(at, &rows[0]), row_vector(at, &rows[1]));
}

INLINE bits add_four_rows(counter *at, const lern_addend *rows)
{
    const bits first = add_two_rows(at, rows);
    return add_two(&at->planes[1], first, add_two_rows(at, rows + 2));
}

INLINE bits add_eight_rows(counter *at, const lern_addend *rows)
{
    const bits first = add_four_rows(at, rows);
    return add_two(&at->planes[2], first, add_four_rows(at, rows + 4));
}

/* Counts, and stores the planes from vector `to` on. */
INLINE void count_pair(counter *pair, const lern_addend *rows, size_t count, lern_sums *sums, size_t to)
{
    if (count & 1) {
        EACH_VECTOR (v, PAIR)
            carry_up(&pair[v], 0, row_vector(&pair[v], rows));
        rows += 1;
    }
    if (count & 2) {
        EACH_VECTOR (v, PAIR)
            carry_up(&pair[v], 1, add_two_rows(&pair[v], rows));
        rows += 2;
    }
    if (count & 4) {
        EACH_VECTOR (v, PAIR)
            carry_up(&pair[v], 2, add_four_rows(&pair[v], rows));
        rows += 4;
    }
    for (count /= 8; count > 0; count--, rows += 8)
        EACH_VECTOR (v, PAIR)
            carry_up(&pair[v], 3, add_eight_rows(&pair[v], rows));
    EACH_VECTOR (v, PAIR)
        EACH_VECTOR (plane, pair[v].plane_count)
            ((bits *)sums->planes[plane])[to + v] = pair[v].planes[plane];
}

static void count_rows(lern_sums *sums, const lern_addend *rows, size_t count)
{
    const unsigned old_planes = lern_bit_length(sums->ceiling);
    const size_t vectors = sums->words / VECTOR_WORDS;
    sums->ceiling += (uint32_t)count;
    for (size_t at = 0; at < vectors; at += PAIR) {
        counter pair[PAIR];
        EACH_VECTOR (v, PAIR) {
            pair[v] = (counter){.plane_count = FEW_PLANES, .low = (at + v) * VECTOR_BYTES};
            EACH_VECTOR (plane, FEW_PLANES)
                if (plane < old_planes)
                    pair[v].planes[plane] = ((const bits *)sums->planes[plane])[at + v];
        }
        count_pair(pair, rows, count, sums, at);
    }
}

static void add(lern_sums *sums, const lern_addend *rows, size_t count)
{
    bool few_ones = sums->ceiling + count < 1 << FEW_PLANES;
    for (size_t row = 0; row < count; row++)
        few_ones &= rows[row].weight == 1;
    (few_ones ? count_rows : add_weighted)(sums, rows, count);
}

/* Stripes lie too far apart for the CPU to guess the next. */
INLINE void prefetch_stripes(const lern_addend *rows, size_t count, const uint8_t *pair)
{
    const size_t first = (size_t)pair[0] * STRIPE_BYTES, second = (size_t)pair[1] * STRIPE_BYTES;
    for (size_t row = 0; row < count; row++) {
        __builtin_prefetch((const char *)rows[row].bits + first, 0, 2);
        __builtin_prefetch((const char *)rows[row].bits + second, 0, 2);
    }
}

INLINE void count_stripes_in(size_t planes, lern_sums *sums, const lern_addend *rows, size_t count,
                             const uint8_t *stripes)
{
    const size_t vectors = sums->words / VECTOR_WORDS;
    for (size_t at = 0; at < vectors; at += PAIR) {
        if (at % LINE_VECTORS == 0 && at + LINE_VECTORS < vectors)
            prefetch_stripes(rows, count, stripes + (at + LINE_VECTORS) * VECTOR_BYTES / STRIPE_BYTES);
        counter pair[PAIR];
        EACH_VECTOR (v, PAIR) {
            const size_t byte = (at + v) * VECTOR_BYTES, last = byte + VECTOR_BYTES - 1;
            pair[v] =
                (counter){.plane_count = planes,
                          .low = (size_t)stripes[byte / STRIPE_BYTES] * STRIPE_BYTES + byte % STRIPE_BYTES,
                          .high = (size_t)stripes[last / STRIPE_BYTES] * STRIPE_BYTES,
                          .in_halves = true};
        }
        count_pair(pair, rows, count, sums, at);
    }
}

static void count_stripes(lern_sums *sums, const lern_addend *rows, size_t count, const uint8_t *stripes)
{
    if (sums->ceiling < 1 << FEW_PLANES)
        count_stripes_in(FEW_PLANES, sums, rows, count, stripes);
    else
        count_stripes_in(STRIPE_PLANES, sums, rows, count, stripes);
}
