#include "match/slips.h"

#include "match/ends.h"
#include "table/word_fit.h"

void lern_slip_index_fill(lern_slip_index *index, const lern_coded_query *coded)
{
    index->words = coded->words.items;
    for (size_t place = 0; place < coded->words.count && index->count < LERN_SLIP_WORDS; place++) {
        const lern_letters word = index->words[place].letters;
        if (word.count < LERN_SHORTEST_SLIP || lern_has_digit(word))
            continue;
        const uint64_t bit = UINT64_C(1) << index->count;
        index->places[index->count++] = (uint32_t)place;
        index->first[word.items[0].code % LERN_SLIP_SLOTS] |= bit;
        index->second[word.items[1].code % LERN_SLIP_SLOTS] |= bit;
        index->next_to_last[word.items[word.count - 2].code % LERN_SLIP_SLOTS] |= bit;
        index->last[word.items[word.count - 1].code % LERN_SLIP_SLOTS] |= bit;
        for (size_t length = word.count - 1; length <= word.count + 1; length++)
            index->lengths[length % LERN_SLIP_SLOTS] |= bit;
    }
}

float lern_slip_fit(const lern_align_word *word, lern_letters other)
{
    const lern_letters own = word->letters;
    const lern_shared_ends shared = lern_ends_shared(own, other);
    const size_t unlike = lern_max(own.count, other.count) - shared.front - shared.back, at = shared.front;
    if (unlike == 1)
        return lern_word_fit(LERN_CHANGED, word->miss);
    const bool swapped = unlike == 2 && own.count == other.count &&
                         own.items[at].code == other.items[at + 1].code &&
                         own.items[at + 1].code == other.items[at].code;
    return swapped ? lern_word_fit(LERN_SWAPPED, word->miss) : 0;
}
