#include "cues/words.h"

#include "base/error.h"
#include "base/text.h"

#include <utf8proc.h>
#include <xxhash.h>

/* What makes two names one word: their characters with accents decomposed, and then in upper case. Some, such
 * as Greek's small iota with two accents, have an upper case only once decomposed. */
typedef struct word_key {
    size_t size; /* in bytes; 0 for a name that is not UTF-8 */
    int32_t characters[2 * LERN_MAX_WORD_BYTES];
} word_key;

static void make_key(word_key *key, lern_text name)
{
    const utf8proc_ssize_t room = sizeof key->characters / sizeof *key->characters;
    utf8proc_ssize_t count = (utf8proc_ssize_t)name.size;
    unsigned any = 0;
    for (size_t i = 0; i < name.size; i++) {
        const unsigned byte = (unsigned char)name.bytes[i];
        key->characters[i] = (int32_t)(byte - 'a' < 26 ? byte - 32 : byte);
        any |= byte;
    }
    if (any >= 0x80)
        count =
            utf8proc_decompose((const uint8_t *)name.bytes, count, key->characters, room, UTF8PROC_DECOMPOSE);
    key->size = count > 0 && count <= room ? (size_t)count * sizeof *key->characters : 0;
    for (size_t i = 0; any >= 0x80 && i < key->size / sizeof *key->characters; i++)
        key->characters[i] = utf8proc_toupper(key->characters[i]);
}

static uint64_t hash_of(lern_text name)
{
    word_key key;
    make_key(&key, name);
    return XXH3_64bits(key.characters, key.size);
}

static bool is_same_word(lern_text a, lern_text b)
{
    if (lern_text_equal(a, b))
        return true;
    word_key first, second;
    make_key(&first, a);
    make_key(&second, b);
    return first.size == second.size && memcmp(first.characters, second.characters, first.size) == 0;
}

size_t lern_words_slots(size_t count)
{
    size_t slots = count ? 4 : 0;
    while (slots < 2 * count)
        slots *= 2;
    return slots;
}

static lern_text name_at(const lern_words *words, uint32_t word)
{
    const uint64_t start = word ? words->ends.items[word - 1] : 0;
    return (lern_text){words->text.items + start, words->ends.items[word] - start};
}

static lern_status check_name(const lern_words *words, uint32_t word)
{
    const uint64_t *end = words->ends.items + word, *first = word ? end - 1 : end;
    LERN_TRY(lern_file_verify(words->file, first, (size_t)(end + 1 - first) * sizeof *end));
    const uint64_t start = word ? *first : 0;
    if (start >= *end || *end > words->text.count || *end - start > LERN_MAX_WORD_BYTES)
        return lern_file_damaged(words->file, "a word lies outside its text");
    const lern_text name = name_at(words, word);
    LERN_TRY(lern_file_verify(words->file, name.bytes, name.size));
    if (lern_text_valid_size(name) != name.size)
        return lern_file_damaged(words->file, "a word is not UTF-8");
    return LERN_OK;
}

lern_status lern_words_name(const lern_words *words, uint32_t word, lern_text *name)
{
    if (words->file)
        LERN_TRY(check_name(words, word));
    *name = name_at(words, word);
    return LERN_OK;
}

lern_status lern_words_find(const lern_words *words, lern_text name, uint32_t *word)
{
    *word = LERN_NO_WORD;
    name = lern_text_trim(name);
    if (name.size > LERN_MAX_WORD_BYTES || words->slots.count == 0)
        return LERN_OK;
    const uint64_t hash = hash_of(name);
    for (size_t tries = 0; tries < words->slots.count; tries++) {
        const uint32_t *slot = &words->slots.items[(hash + tries) & (words->slots.count - 1)];
        LERN_TRY(lern_file_verify(words->file, slot, sizeof *slot));
        if (*slot == 0)
            return LERN_OK;
        if (*slot > lern_words_count(words))
            break;
        lern_text stored = {0};
        LERN_TRY(lern_words_name(words, *slot - 1, &stored));
        if (is_same_word(stored, name)) {
            *word = *slot - 1;
            return LERN_OK;
        }
    }
    return lern_file_damaged(words->file, "its index of words is impossible");
}

static void place(lern_words *words, uint32_t word)
{
    const size_t mask = words->slots.count - 1;
    size_t at = hash_of(name_at(words, word)) & mask;
    while (words->slots.items[at])
        at = (at + 1) & mask;
    words->slots.items[at] = word + 1;
}

/* There is room for it. */
static uint32_t add_new(lern_words *words, lern_text name)
{
    const uint32_t word = (uint32_t)lern_words_count(words);
    memcpy(words->text.items + words->text.count, name.bytes, name.size);
    words->text.count += name.size;
    words->ends.items[words->ends.count++] = words->text.count;
    if (2 * lern_words_count(words) > words->slots.count) {
        words->slots.count = lern_words_slots(lern_words_count(words));
        memset(words->slots.items, 0, words->slots.count * sizeof(uint32_t));
        for (uint32_t earlier = 0; earlier < word; earlier++)
            place(words, earlier);
    }
    place(words, word);
    return word;
}

lern_status lern_words_add(lern_words *words, const lern_text *names, size_t count, uint32_t *numbers)
{
    const size_t most = lern_words_count(words) + count;
    if (most > LERN_MAX_WORDS)
        return lern_fail(LERN_TOO_LARGE, "a cue memory holds at most %u words", LERN_MAX_WORDS);
    LERN_TRY(LERN_RESERVE(words->text, words->text.count + count * LERN_MAX_WORD_BYTES));
    LERN_TRY(LERN_RESERVE(words->ends, most));
    if (2 * most > words->slots.count)
        LERN_TRY(LERN_RESERVE(words->slots, lern_words_slots(most)));
    for (size_t i = 0; i < count; i++) {
        LERN_TRY(lern_words_find(words, names[i], &numbers[i]));
        if (numbers[i] == LERN_NO_WORD)
            numbers[i] = add_new(words, names[i]);
    }
    return LERN_OK;
}

lern_status lern_words_copy(lern_words *copy, const lern_words *from)
{
    *copy = (lern_words){0};
    if (lern_words_count(from) == 0)
        return LERN_OK;
    LERN_TRY(LERN_RESERVE(copy->text, from->text.count));
    LERN_TRY(LERN_RESERVE(copy->ends, from->ends.count));
    LERN_TRY(LERN_RESERVE(copy->slots, from->slots.count));
    memcpy(copy->text.items, from->text.items, copy->text.count = from->text.count);
    memcpy(copy->ends.items, from->ends.items, (copy->ends.count = from->ends.count) * sizeof(uint64_t));
    memcpy(copy->slots.items, from->slots.items, (copy->slots.count = from->slots.count) * sizeof(uint32_t));
    return LERN_OK;
}

void lern_words_free(lern_words *words)
{
    if (words->file)
        return;
    lern_free(words->text.items);
    lern_free(words->ends.items);
    lern_free(words->slots.items);
}
