#include "match/whole_words.h"

static size_t slot_of(uint64_t hash)
{
    return hash >> (64 - LERN_WORD_SLOT_BITS);
}

lern_status lern_word_index_fill(lern_word_index *index, const lern_coded_query *coded, lern_keys *room)
{
    const size_t count = coded->words.count;
    LERN_TRY(LERN_RESERVE(*room, 2 * count));
    index->hashes = room->items;
    index->links = room->items + count;
    for (size_t word = 0; word < count; word++) {
        const uint64_t hash = index->hashes[word] = lern_word_hash(coded->words.items[word].letters);
        index->links[word] = index->slots[slot_of(hash)];
        index->slots[slot_of(hash)] = (uint32_t)word + 1;
    }
    lern_slip_index_fill(&index->slips, coded);
    return LERN_OK;
}

static void raise_fits(const lern_word_index *index, uint64_t hash, const float *worths, double *best,
                       size_t stride)
{
    for (size_t link = index->slots[slot_of(hash)]; link; link = index->links[link - 1]) {
        const size_t word = link - 1;
        if (index->hashes[word] == hash && best[word * stride] < worths[word])
            best[word * stride] = worths[word];
    }
}

static void raise_slips(const lern_slip_index *index, lern_letters other, const float *worths, double *best,
                        size_t stride)
{
    for (uint64_t suspects = lern_slip_suspects(index, other); suspects; suspects &= suspects - 1) {
        const size_t word = index->places[__builtin_ctzll(suspects)];
        if (best[word * stride] >= worths[word])
            continue;
        const double fit = worths[word] * lern_slip_fit(&index->words[word], other);
        best[word * stride] = fit > best[word * stride] ? fit : best[word * stride];
    }
}

void lern_find_whole_words(const lern_word_index *index, lern_letters text, const float *worths, double *best,
                           size_t stride)
{
    for (lern_word_reader words = {.rest = text}; lern_read_word(&words); text = words.rest) {
        raise_fits(index, words.word, worths, best, stride);
        if (words.joined != words.word)
            raise_fits(index, words.joined, worths, best, stride);
        raise_slips(&index->slips, (lern_letters){text.items, text.count - words.rest.count}, worths, best,
                    stride);
    }
}
