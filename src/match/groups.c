/* Clusters of duplicates. Links are taken best first, and join two groups only if most of the pairs between
 * them are links too. */
#include "match/links.h"
#include "match/matcher.h"

enum {
    K = LERN_MATCH_RESULTS,
    POLLED = 32 /* members of the smaller group speak for it, which bounds the cost of a link */
};

typedef struct member {
    uint32_t parent; /* towards the group's first row */
    uint32_t next;   /* round the group */
    uint32_t size;   /* if it is the first */
} member;

typedef struct clustering {
    const lern_hit *hits; /* K for each row */
    double line;
    member *members;
} clustering;

static uint32_t first_of(const clustering *self, uint32_t row)
{
    member *members = self->members;
    while (members[row].parent != row)
        row = members[row].parent = members[members[row].parent].parent;
    return row;
}

static bool links_to(const clustering *self, uint32_t row, uint32_t other)
{
    const lern_hit *hits = self->hits + (size_t)row * K;
    for (size_t i = 0; i < K && hits[i].score >= self->line; i++)
        if (hits[i].row == other)
            return true;
    return false;
}

/* A row lists only K others. If its list is full of links, those into its own group could not be to the
 * other, and so are not held against it. */
static void poll(const clustering *self, uint32_t row, uint32_t own, uint32_t other, size_t *links,
                 size_t *pairs)
{
    const member *members = self->members;
    const lern_hit *hits = self->hits + (size_t)row * K;
    size_t listed = 0, at_home = 0, across = 0;
    for (; listed < K && hits[listed].row >= 0 && hits[listed].score >= self->line; listed++) {
        const uint32_t group = first_of(self, (uint32_t)hits[listed].row);
        at_home += group == own;
        across += group == other;
    }
    if (listed == K) {
        *links += across;
        *pairs += across ? across : at_home < K;
        return;
    }
    /* A link counts whichever of its rows found it. */
    const size_t asked = lern_min(members[other].size, K);
    for (uint32_t i = 0, peer = other; i < asked; i++, peer = members[peer].next)
        across += links_to(self, peer, row) && !links_to(self, row, peer);
    *links += lern_min(across, asked);
    *pairs += asked;
}

static void try_link(const clustering *self, uint32_t row, uint32_t other_row)
{
    member *members = self->members;
    uint32_t small = first_of(self, row), large = first_of(self, other_row);
    if (small == large)
        return;
    if (members[small].size > members[large].size) {
        const uint32_t larger = small;
        small = large, large = larger;
    }
    size_t links = 0, pairs = 0;
    for (uint32_t i = 0, peer = small; i < lern_min(members[small].size, POLLED);
         i++, peer = members[peer].next)
        poll(self, peer, small, large, &links, &pairs);
    if (2 * links <= pairs)
        return;
    const uint32_t first = small < large ? small : large, second = small + large - first,
                   next = members[first].next;
    members[second].parent = first;
    members[first].size += members[second].size;
    members[first].next = members[second].next;
    members[second].next = next;
}

static void cluster(const clustering *self, size_t rows, const lern_hit *links, size_t link_count,
                    lern_membership *out)
{
    for (uint32_t row = 0; row < rows; row++)
        self->members[row] = (member){row, row, 1};
    for (size_t i = 0; i < link_count; i++)
        try_link(self, (uint32_t)(links[i].row / K), (uint32_t)self->hits[links[i].row].row);

    for (uint32_t row = 0, groups = 0; row < rows; row++) {
        const uint32_t first = first_of(self, row);
        out[row] =
            (lern_membership){first == row ? ++groups : out[first].group, self->members[first].size, 0};
    }
    for (size_t i = link_count; i-- > 0;) {
        lern_membership *from = &out[links[i].row / K], *to = &out[self->hits[links[i].row].row];
        if (from->group == to->group)
            from->score = to->score = links[i].score;
    }
}

lern_status lern_matcher_group(const lern_matcher *matcher, double line, const lern_run *run,
                               lern_membership *members)
{
    LERN_TRY(lern_matcher_begin(matcher, true));
    const size_t rows = matcher->table->contents.rows;
    lern_table_end_reading(matcher->table);

    lern_hit *hits = lern_alloc(rows, K * sizeof *hits), *links = NULL;
    const clustering self = {hits, line, lern_alloc(rows, sizeof(member))};
    size_t link_count = 0;
    lern_status status =
        hits && self.members ? lern_matcher_find_within(matcher, 0, rows, K, run, hits) : LERN_NO_MEMORY;
    if (status == LERN_OK && (status = lern_links_rank(hits, rows * K, line, &links, &link_count)) == LERN_OK)
        cluster(&self, rows, links, link_count, members);
    lern_free(hits);
    lern_free(links);
    lern_free(self.members);
    return status;
}
