#include "code/fold.h"

#include "base/error.h"
#include "base/text.h"

#include <utf8proc.h>

enum {
    VOWEL = LERN_KIN_VOWEL,
    HISS_OR_HARD,
    NASAL,
    DENTAL,
    LABIAL,
    PALATAL
};

static const uint8_t kin_of[128] = {
    ['a'] = VOWEL,        ['e'] = VOWEL,        ['i'] = VOWEL,        ['o'] = VOWEL,
    ['u'] = VOWEL,        ['y'] = VOWEL,        ['c'] = HISS_OR_HARD, ['k'] = HISS_OR_HARD,
    ['q'] = HISS_OR_HARD, ['s'] = HISS_OR_HARD, ['x'] = HISS_OR_HARD, ['z'] = HISS_OR_HARD,
    ['m'] = NASAL,        ['n'] = NASAL,        ['d'] = DENTAL,       ['t'] = DENTAL,
    ['b'] = LABIAL,       ['p'] = LABIAL,       ['f'] = LABIAL,       ['v'] = LABIAL,
    ['w'] = LABIAL,       ['g'] = PALATAL,      ['j'] = PALATAL};

/* Latin letters that Unicode does not decompose, though people type them as plain ones. */
static const struct {
    int32_t character;
    char plain[3];
} plain_forms[] = {{0xE6, "ae"}, {0xF0, "d"},  {0xF8, "o"},  {0xFE, "th"},  {0x111, "d"},
                   {0x127, "h"}, {0x131, "i"}, {0x142, "l"}, {0x153, "oe"}, {0x167, "t"}};

/* What lies between the last letter and the next. */
enum {
    AFTER_LETTER = 0,
    AFTER_PUNCTUATION = LERN_STARTS | LERN_JOINED,
    AFTER_SPACE = LERN_STARTS
};

typedef struct writer {
    lern_letter *next;
    uint32_t last;
    unsigned gap;
} writer;

static inline void put_letter(writer *out, uint32_t character, unsigned traits)
{
    /* Letters have 16 bits. The rare ones beyond share the surrogates' places, neighbours never alike. */
    const uint16_t code = (uint16_t)(character <= 0xFFFF ? character : 0xD800 + character % 0x800);
    const bool doubled = character == out->last && !out->gap && character > '9';
    *out->next++ = (lern_letter){code, (uint16_t)(traits | out->gap | (doubled ? LERN_SLIGHT : 0))};
    out->last = character;
    out->gap = AFTER_LETTER;
}

static inline void put_punctuation(writer *out)
{
    if (out->gap == AFTER_LETTER)
        out->gap = AFTER_PUNCTUATION;
}

static inline bool is_ascii_letter(uint32_t lower)
{
    return lower - 'a' < 26 || lower - '0' < 10;
}

static inline uint32_t ascii_lower(uint32_t character)
{
    return character - 'A' < 26 ? character + 32 : character;
}

static inline void put_ascii(writer *out, uint32_t lower, uint32_t following)
{
    if (is_ascii_letter(lower))
        put_letter(out, lower, kin_of[lower]);
    else if (lower <= ' ' || lower == 0x7F)
        out->gap = AFTER_SPACE;
    else if (lower == '\'' && out->gap == AFTER_LETTER && is_ascii_letter(ascii_lower(following)))
        put_letter(out, lower, LERN_SLIGHT);
    else
        put_punctuation(out);
}

static bool is_unspaced(int32_t c)
{
    return (c >= 0xE00 && c <= 0x109F) ||  /* Thai, Lao, Tibetan, Myanmar */
           (c >= 0x1780 && c <= 0x17FF) || /* Khmer */
           (c >= 0x3005 && c <= 0x9FFF) || /* kana, Han */
           (c >= 0xF900 && c <= 0xFAFF) || (c >= 0x20000 && c <= 0x3FFFF);
}

static bool is_latin_or_greek(uint32_t c)
{
    return c < 0x400 || (c >= 0x1D00 && c <= 0x1FFF);
}

/* Whose vowel points are usually left out. */
static bool is_hebrew_or_arabic(int32_t c)
{
    return c >= 0x590 && c <= 0x6FF;
}

static void put_wide_letter(writer *out, int32_t character)
{
    for (size_t i = 0; character < 0x180 && i < sizeof plain_forms / sizeof *plain_forms; i++)
        if (plain_forms[i].character == character) {
            for (const char *plain = plain_forms[i].plain; *plain; plain++)
                put_ascii(out, (uint32_t)*plain, 0);
            return;
        }
    /* A change to or from a script without spaces is the only sign of a word's end there. */
    if (is_unspaced(character) != is_unspaced((int32_t)out->last))
        put_punctuation(out);
    put_letter(out, (uint32_t)character, is_unspaced(character) ? LERN_UNSPACED : 0);
}

static void put_character(writer *out, int32_t character, int32_t following)
{
    if (character == 0x2018 || character == 0x2019 || character == 0x2BC)
        character = '\'';
    if (character < 0x80) {
        if (is_unspaced((int32_t)out->last))
            put_punctuation(out);
        put_ascii(out, (uint32_t)character, (uint32_t)following);
        return;
    }
    const utf8proc_category_t category = utf8proc_category(character);
    if (category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME) {
        if (out->gap == AFTER_LETTER && !is_latin_or_greek(out->last))
            put_letter(out, (uint32_t)character,
                       is_hebrew_or_arabic(character) ? LERN_SLIGHT : out->next[-1].traits & LERN_UNSPACED);
    } else if (category <= UTF8PROC_CATEGORY_NO || category == UTF8PROC_CATEGORY_CO) {
        put_wide_letter(out, character);
    } else if (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_CC) {
        out->gap = AFTER_SPACE;
    } else {
        put_punctuation(out);
    }
}

/* For a text with no letters, such as "+++" or an emoji. */
static void put_symbol(writer *out, int32_t character)
{
    const utf8proc_category_t category = utf8proc_category(character);
    if (category >= UTF8PROC_CATEGORY_PC && category <= UTF8PROC_CATEGORY_SO)
        put_letter(out, (uint32_t)character, 0);
    else
        out->gap = AFTER_SPACE;
}

/* Unicode's canonical order of marks. utf8proc_decompose would take the square of a long run's length, so
 * here a mark moves back only as far as any stream-safe text (UAX #15) needs. */
static void order_mark(int32_t *characters, size_t at)
{
    const size_t furthest = 30;
    const int32_t mark = characters[at];
    const int rank = utf8proc_get_property(mark)->combining_class;
    for (const size_t first = at - lern_min(at, furthest);
         rank > 0 && at > first && utf8proc_get_property(characters[at - 1])->combining_class > rank; at--)
        characters[at] = characters[at - 1];
    characters[at] = mark;
}

/* A 0 follows the characters. */
static lern_status decompose(lern_folded *folded, lern_text text, utf8proc_option_t options)
{
    const size_t most = 32; /* from one character; the longest gives 18 */
    size_t count = 0;
    LERN_TRY(LERN_RESERVE(folded->characters, 1));
    for (size_t at = 0; at < text.size;) {
        LERN_TRY(LERN_RESERVE(folded->characters, count + most + 1));
        const uint8_t byte = (uint8_t)text.bytes[at];
        if (byte < 0x80) {
            folded->characters.items[count++] =
                (int32_t)(options & UTF8PROC_CASEFOLD ? ascii_lower(byte) : byte);
            at++;
            continue;
        }
        int32_t character = 0;
        const utf8proc_ssize_t taken = utf8proc_iterate((const uint8_t *)text.bytes + at,
                                                        (utf8proc_ssize_t)(text.size - at), &character);
        const utf8proc_ssize_t made =
            taken > 0 ? utf8proc_decompose_char(character, folded->characters.items + count,
                                                (utf8proc_ssize_t)most, options, NULL)
                      : -1;
        if (made < 0 || (size_t)made > most)
            return lern_fail(LERN_INVALID, "the text is not valid UTF-8");
        for (const size_t end = count + (size_t)made; count < end; count++)
            order_mark(folded->characters.items, count);
        at += (size_t)taken;
    }
    folded->characters.count = count;
    folded->characters.items[count] = 0;
    return LERN_OK;
}

static lern_status fold_unicode(lern_folded *folded, lern_text text)
{
    LERN_TRY(
        decompose(folded, text, UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE));
    const int32_t *characters = folded->characters.items;
    const size_t count = folded->characters.count;
    LERN_TRY(LERN_RESERVE(folded->letters, folded->letters.count + 2 * count));
    lern_letter *const start = folded->letters.items + folded->letters.count;
    writer out = {start, 0, AFTER_SPACE};
    for (size_t i = 0; i < count; i++)
        put_character(&out, characters[i], characters[i + 1]);
    if (out.next == start)
        for (size_t i = 0; i < count; i++)
            put_symbol(&out, characters[i]);
    folded->letters.count += (size_t)(out.next - start);
    return LERN_OK;
}

lern_status lern_fold(lern_folded *folded, lern_text text)
{
    LERN_TRY(LERN_RESERVE(folded->letters, folded->letters.count + text.size));
    const uint8_t *bytes = (const uint8_t *)text.bytes;
    lern_letter *const start = folded->letters.items + folded->letters.count;
    writer out = {start, 0, AFTER_SPACE};
    for (size_t i = 0; i < text.size; i++) {
        if (bytes[i] >= 0x80)
            return fold_unicode(folded, text);
        put_ascii(&out, ascii_lower(bytes[i]), i + 1 < text.size ? bytes[i + 1] : 0);
    }
    if (out.next == start && text.size)
        return fold_unicode(folded, text);
    folded->letters.count += (size_t)(out.next - start);
    return LERN_OK;
}

lern_status lern_spell(lern_folded *folded, lern_text text, lern_text *spelling)
{
    *spelling = lern_text_trim(text);
    if (lern_text_is_ascii(*spelling))
        return LERN_OK;
    LERN_TRY(decompose(folded, *spelling, UTF8PROC_DECOMPOSE));
    const utf8proc_ssize_t size =
        utf8proc_reencode(folded->characters.items, (utf8proc_ssize_t)folded->characters.count, 0);
    *spelling = (lern_text){(const char *)folded->characters.items, (size_t)size};
    return LERN_OK;
}

void lern_folded_free(lern_folded *folded)
{
    lern_free(folded->letters.items);
    lern_free(folded->characters.items);
}

const char *lern_unicode_version(void)
{
    return utf8proc_unicode_version();
}
