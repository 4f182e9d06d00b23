#include "match/siblings.h"

#include "match/ends.h"

enum {
    SHORT_CODE = 2 /* letters: such codes need have nothing in common but their length */
};

/* They are alike but for one short stretch. One that only adds to an end of the other, as FS105NA does to
 * FS105, is not its sibling. */
static bool are_siblings(lern_letters a, lern_letters b, bool by_digits)
{
    const size_t shorter = lern_min(a.count, b.count), longer = lern_max(a.count, b.count);
    const lern_shared_ends ends = lern_ends_shared(a, b);
    const size_t front = ends.front, shared = front + ends.back;
    if (front == shorter || ends.back == shorter ||
        (2 * shared < longer && (shorter < longer || longer > SHORT_CODE)))
        return false;
    return !by_digits || (lern_has_digit((lern_letters){a.items + front, a.count - shared}) &&
                          lern_has_digit((lern_letters){b.items + front, b.count - shared}));
}

/* Takes words until there is a space. */
static lern_letters take_joined(lern_letters *rest)
{
    lern_letters joined = lern_take_word(rest);
    while (rest->count && rest->items->traits & LERN_JOINED)
        joined.count += lern_take_word(rest).count;
    return joined;
}

static bool is_among(lern_letters word, const lern_align_word *words, size_t count)
{
    bool found = false;
    for (size_t i = 0; i < count; i++)
        found |= lern_same_letters(word, words[i].letters);
    return found;
}

bool lern_has_sibling(const lern_code_search *search, lern_letters text)
{
    while (text.count) {
        const lern_letters other = take_joined(&text);
        if (are_siblings(search->code, other, search->by_digits) && lern_has_digit(other) &&
            !is_among(other, search->words, search->word_count))
            return true;
    }
    return false;
}
