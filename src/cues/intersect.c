/* Few targets are shared by two cues, and only those need a tally. One pass over the rows' targets finds
 * them. Any other target ranks by its one strength, whatever the method, and rows are stored strongest
 * first, so the rest of the answer is a merge of the rows' heads. Most strengths are never read. */
#include "cues/intersect.h"

#include "base/best.h"
#include "base/inline.h"
#include "cues/query.h"

enum {
    GROUP = 8
};

/* A query's links are numbered in order, row after row. */
typedef struct rows {
    lern_link_row of[LERN_MAX_QUERY_CUES];
    uint32_t before[LERN_MAX_QUERY_CUES + 1]; /* the links in earlier rows */
    uint32_t count;
} rows;

/* Links go in whole groups, the last overlapping the one before, as a loop over leftovers is mispredicted. */
static LERN_INLINE void mark_row(lern_link_row row, uint32_t mark, uint32_t *mark_of)
{
    for (uint32_t i = 0; row.count < GROUP && i < row.count; i++)
        mark_of[row.targets[i]] = mark + i;
    for (size_t next = 0; row.count >= GROUP && next < row.count; next += GROUP) {
        const size_t start = lern_min(next, row.count - GROUP);
#pragma GCC unroll 8
        for (size_t i = 0; i < GROUP; i++)
            mark_of[row.targets[start + i]] = mark + (uint32_t)(start + i);
    }
}

/* A bit for each of up to 64 targets that is marked. */
static LERN_INLINE uint64_t find_marked(const uint32_t *targets, size_t count, const uint32_t *mark_of,
                                        uint32_t first)
{
    uint64_t marked = 0;
    for (size_t i = 0; count < GROUP && i < count; i++)
        marked |= (uint64_t)(mark_of[targets[i]] >= first) << i;
    for (size_t next = 0; count >= GROUP && next < count; next += GROUP) {
        const size_t start = lern_min(next, count - GROUP);
        uint64_t bits = 0;
#pragma GCC unroll 8
        for (size_t i = GROUP; i-- > 0;)
            bits += bits + (first - 1 < mark_of[targets[start + i]]);
        marked |= bits << start;
    }
    return marked;
}

/* Marks each earlier row's targets with their latest links. A link whose target is marked is a meeting,
 * listed as that earlier mark above the link's place in its row. Fills where each row's meetings end. A
 * strict method's hits are all in the first row, so it marks only that. */
static LERN_INLINE void find_meetings(const rows *all, bool is_strict, const lern_marks *marks,
                                      uint64_t *restrict meetings, size_t *ends)
{
    uint32_t *const mark_of = marks->of;
    const uint32_t first = marks->first;
    size_t count = ends[0] = 0;
    for (uint32_t row = 1; row < all->count; row++) {
        if (row == 1 || !is_strict)
            mark_row(all->of[row - 1], first + all->before[row - 1], mark_of);
        const uint32_t *const targets = all->of[row].targets;
        for (size_t start = 0, links = all->of[row].count; start < links; start += 64)
            for (uint64_t met = find_marked(targets + start, lern_min(64, links - start), mark_of, first);
                 met; met &= met - 1) {
                const size_t i = start + (size_t)__builtin_ctzll(met);
                meetings[count++] = (uint64_t)mark_of[targets[i]] << 32 | i;
            }
        ends[row] = count;
    }
}

static LERN_INLINE float strength_of(const rows *all, uint32_t link)
{
    uint32_t row = 0;
    for (uint32_t next = 1; next < all->count; next++)
        row += link >= all->before[next];
    return all->of[row].strengths[link - all->before[row]];
}

/* Lists the shared targets in scratch->hits, and gives their number. Each is marked with `settled` plus
 * its tally's place. Tally 0 is for the words that are left out, which are marked already. */
static LERN_INLINE size_t tally_meetings(const rows *all, lern_combining rule, const size_t *ends,
                                         uint32_t settled, lern_cue_scratch *scratch)
{
    uint32_t *const mark_of = scratch->marks.of;
    lern_tally *const tallies = scratch->tallies.items;
    lern_cue_hit *const hits = scratch->hits.items;
    uint32_t shared = 0;
    tallies[0] = lern_tally_start(rule);
    for (uint32_t row = 1; row < all->count; row++)
        for (size_t i = ends[row - 1]; i < ends[row]; i++) {
            const uint64_t meeting = scratch->meetings.items[i];
            const uint32_t target = all->of[row].targets[(uint32_t)meeting], mark = mark_of[target];
            const float strength = all->of[row].strengths[(uint32_t)meeting];
            if (mark >= settled) {
                lern_tally_reach(rule, &tallies[mark - settled], strength, true);
                continue;
            }
            lern_tally tally = lern_tally_start(rule);
            lern_tally_reach(rule, &tally, strength_of(all, (uint32_t)(meeting >> 32) - scratch->marks.first),
                             true);
            lern_tally_reach(rule, &tally, strength, true);
            hits[shared++].word = target;
            tallies[shared] = tally;
            mark_of[target] = settled + shared;
        }
    size_t kept = 0;
    for (size_t i = 0; i < shared; i++) {
        hits[kept] = (lern_cue_hit){hits[i].word, lern_tally_merit(rule, tallies[i + 1], all->count)};
        kept += !lern_is_strict(rule) || tallies[i + 1].reached == all->count;
    }
    return kept;
}

static LERN_INLINE uint64_t key_at(lern_link_row row, uint32_t place)
{
    return place < row.count ? lern_link_key(row.strengths[place], row.targets[place]) : 0;
}

/* Fills up to `wanted` hits with the best targets that are not settled, and gives their number. */
static LERN_INLINE size_t merge_heads(const rows *all, lern_combining rule, const uint32_t *mark_of,
                                      uint32_t settled, lern_cue_hit *hits, size_t wanted)
{
    /* Each row's next key is fetched a step early, so that choosing never waits for memory. */
    uint64_t heads[LERN_MAX_QUERY_CUES], nexts[LERN_MAX_QUERY_CUES];
    uint32_t places[LERN_MAX_QUERY_CUES];
    for (uint32_t row = 0; row < all->count; row++) {
        heads[row] = key_at(all->of[row], 0);
        nexts[row] = key_at(all->of[row], places[row] = 1);
    }
    size_t count = 0;
    while (count < wanted) {
        uint64_t best = 0;
        uint32_t from = 0;
        for (uint32_t row = 0; row < all->count; row++) {
            from = heads[row] > best ? row : from;
            best = heads[row] > best ? heads[row] : best;
        }
        if (best == 0)
            break;
        heads[from] = nexts[from];
        nexts[from] = key_at(all->of[from], ++places[from]);
        lern_tally tally = lern_tally_start(rule);
        lern_tally_reach(rule, &tally, lern_key_strength(best), true);
        hits[count] = (lern_cue_hit){lern_key_target(best), lern_tally_merit(rule, tally, all->count)};
        count += mark_of[lern_key_target(best)] < settled;
    }
    return count;
}

static lern_status take_rows(const lern_network *network, const lern_cue_query *query, rows *all)
{
    uint64_t links = all->before[0] = 0;
    for (size_t i = 0; i < query->count; i++) {
        LERN_TRY(lern_network_row(network, query->words[i], &all->of[i]));
        all->before[i + 1] = (uint32_t)(links += all->of[i].count);
    }
    all->count = (uint32_t)query->count;
    if (links > LERN_MAX_WORDS)
        return lern_fail(LERN_TOO_LARGE, "a query's cues may have at most %u links", LERN_MAX_WORDS);
    return LERN_OK;
}

static LERN_INLINE size_t choose_hits(const rows *all, lern_combining rule, const lern_cue_query *query,
                                      const lern_cue_options *options, lern_cue_scratch *scratch,
                                      lern_cue_hit *hits)
{
    const uint32_t settled = scratch->marks.first + all->before[all->count];
    size_t ends[LERN_MAX_QUERY_CUES];
    find_meetings(all, lern_is_strict(rule), &scratch->marks, scratch->meetings.items, ends);
    for (size_t i = 0; i < query->count && !options->keep_cues; i++)
        scratch->marks.of[query->words[i]] = settled;
    lern_cue_hit *const found = scratch->hits.items;
    size_t count = tally_meetings(all, rule, ends, settled, scratch);
    const bool lone_links_compete = rule.method == LERN_CUES_SUM || rule.method == LERN_CUES_LOG;
    if (lone_links_compete)
        count += merge_heads(all, rule, scratch->marks.of, settled, found + count, options->k);
    count = lern_keep_best(found, count, options->k);
    if (!lone_links_compete && (!lern_is_strict(rule) || all->count == 1))
        count += merge_heads(all, rule, scratch->marks.of, settled, found + count, options->k - count);
    for (size_t i = 0; i < count; i++)
        hits[i] = found[i];
    return count;
}

lern_status lern_intersect(const lern_network *network, const lern_cue_query *query,
                           const lern_cue_options *options, lern_cue_scratch *scratch, lern_cue_hit *hits,
                           size_t *count)
{
    rows all;
    *count = 0;
    if (query->count == 0)
        return LERN_OK;
    LERN_TRY(take_rows(network, query, &all));
    const size_t links = all.before[all.count];
    LERN_TRY(lern_marks_start(&scratch->marks, lern_network_words(network), 2 * links + 1));
    LERN_TRY(LERN_RESERVE(scratch->meetings, links + 1));
    LERN_TRY(LERN_RESERVE(scratch->tallies, links + 2));
    LERN_TRY(LERN_RESERVE(scratch->hits, links + 1));
    /* Each method gets a copy of its own, with no tests of the method left in it. */
    if (options->method == LERN_CUES_SCALED)
        *count = choose_hits(&all, (lern_combining){LERN_CUES_SCALED, 0}, query, options, scratch, hits);
    else if (options->method == LERN_CUES_SUM)
        *count = choose_hits(&all, (lern_combining){LERN_CUES_SUM, 0}, query, options, scratch, hits);
    else if (options->method == LERN_CUES_LOG)
        *count =
            choose_hits(&all, (lern_combining){LERN_CUES_LOG, options->floor}, query, options, scratch, hits);
    else
        *count = choose_hits(&all, (lern_combining){LERN_CUES_PRODUCT, 0}, query, options, scratch, hits);
    return LERN_OK;
}
