/* Text reduced to the letters that codes and alignment compare. docs/recall.md gives the rules. */
#ifndef LERN_CODE_FOLD_H
#define LERN_CODE_FOLD_H

#include "base/alloc.h"
#include "kernel/align.h"

/* Start from {0}. */
typedef struct lern_folded {
    LERN_ARRAY(lern_letter) letters;
    LERN_ARRAY(int32_t) characters; /* scratch */
} lern_folded;

/* Appends the letters of `text`, the first of which starts a word. A blank text has none. */
lern_status lern_fold(lern_folded *folded, lern_text text);

/* `text` without outer spaces, and with accents parted from their letters, so that texts that look the same
 * have the same bytes. The result may lie in `folded`, until that is next used; its letters are kept. */
lern_status lern_spell(lern_folded *folded, lern_text text, lern_text *spelling);

void lern_folded_free(lern_folded *folded);

static inline lern_letters lern_folded_from(const lern_folded *folded, size_t start)
{
    return (lern_letters){folded->letters.items + start, folded->letters.count - start};
}

/* Takes the first word off `rest`, which is not empty. */
static inline lern_letters lern_take_word(lern_letters *rest)
{
    lern_letters word = {rest->items, 1};
    while (word.count < rest->count && !(word.items[word.count].traits & LERN_STARTS))
        word.count++;
    *rest = (lern_letters){rest->items + word.count, rest->count - word.count};
    return word;
}

static inline bool lern_has_digit(lern_letters word)
{
    bool found = false;
    for (size_t i = 0; i < word.count; i++)
        found |= word.items[i].code >= '0' && word.items[i].code <= '9';
    return found;
}

/* Wherever their words break. */
static inline bool lern_same_letters(lern_letters a, lern_letters b)
{
    size_t same = 0;
    while (a.count == b.count && same < a.count && a.items[same].code == b.items[same].code)
        same++;
    return same == a.count && same == b.count;
}

const char *lern_unicode_version(void);

#endif
