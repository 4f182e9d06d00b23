/* Sums of rows of weight 1, which stay in registers from start to end (Harley and Seal's counter). */

enum {
    /* The vectors worked on together: their planes and carries fill 16 registers. */
    PAIR = LINE_VECTORS < 2 ? 1 : 2
};

/* The counts of one vector's columns. */
typedef struct counter {
    bits planes[LERN_MOST_BOUND_PLANES];
    size_t plane_count; /* known when compiling */
    size_t vector;      /* its place in each row */
} counter;

INLINE bits row_vector(const counter *at, const uint64_t *const *row)
{
    return in_register(((const bits *)*row)[at->vector]);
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

INLINE bits add_two_rows(counter *at, const uint64_t *const *rows)
{
    return add_two(&at->planes[0], row_vector(at, &rows[0]), row_vector(at, &rows[1]));
}

INLINE bits add_four_rows(counter *at, const uint64_t *const *rows)
{
    const bits first = add_two_rows(at, rows);
    return add_two(&at->planes[1], first, add_two_rows(at, rows + 2));
}

INLINE bits add_eight_rows(counter *at, const uint64_t *const *rows)
{
    const bits first = add_four_rows(at, rows);
    return add_two(&at->planes[2], first, add_four_rows(at, rows + 4));
}

/* Counts, and stores the planes `stride` words apart. */
INLINE void count_pair(counter *pair, const uint64_t *const *rows, size_t count, uint64_t *planes,
                       size_t stride)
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
            ((bits *)(planes + plane * stride))[pair[v].vector] = pair[v].planes[plane];
}

static void count_rows(lern_sums *sums, const uint64_t *const *rows, size_t count)
{
    const unsigned old_planes = lern_bit_length(sums->ceiling);
    const size_t vectors = sums->words / VECTOR_WORDS;
    sums->ceiling += (uint32_t)count;
    for (size_t at = 0; at < vectors; at += PAIR) {
        counter pair[PAIR];
        EACH_VECTOR (v, PAIR) {
            pair[v] = (counter){.plane_count = LERN_FEW_PLANES, .vector = at + v};
            EACH_VECTOR (plane, LERN_FEW_PLANES)
                if (plane < old_planes)
                    pair[v].planes[plane] = ((const bits *)sums->planes[plane])[at + v];
        }
        count_pair(pair, rows, count, (uint64_t *)sums->planes, LERN_PLANE_WORDS);
    }
}

static void add(lern_sums *sums, const lern_addend *rows, size_t count)
{
    bool few_ones = sums->ceiling + count < 1 << LERN_FEW_PLANES;
    const uint64_t *bitmaps[LERN_ADD_ROWS];
    for (size_t row = 0; row < count; row++) {
        few_ones &= rows[row].weight == 1;
        bitmaps[row] = rows[row].bits;
    }
    if (few_ones)
        count_rows(sums, bitmaps, count);
    else
        add_weighted(sums, rows, count);
}
