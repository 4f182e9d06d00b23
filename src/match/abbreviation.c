#include "match/abbreviation.h"

static bool spells(lern_letters word, const char *form)
{
    size_t same = 0;
    while (same < word.count && form[same] && word.items[same].code == (unsigned char)form[same])
        same++;
    return same == word.count && !form[same];
}

static bool is_either_form(lern_letters word, const lern_abbreviation *abbreviation)
{
    return spells(word, abbreviation->brief) || spells(word, abbreviation->full);
}

const lern_abbreviation *lern_abbreviation_of(lern_letters word)
{
    static const lern_abbreviation known[] = {
        {"apt", "apartment"},      {"assn", "association"}, {"ave", "avenue"},       {"blvd", "boulevard"},
        {"bros", "brothers"},      {"co", "company"},       {"corp", "corporation"}, {"ct", "court"},
        {"dept", "department"},    {"dr", "drive"},         {"hwy", "highway"},      {"inc", "incorporated"},
        {"intl", "international"}, {"ln", "lane"},          {"ltd", "limited"},      {"mfg", "manufacturing"},
        {"pkwy", "parkway"},       {"pl", "place"},         {"rd", "road"},          {"sq", "square"},
        {"st", "street"},          {"ste", "suite"},        {"univ", "university"}};
    /* They are in order, and both forms start alike. */
    for (const lern_abbreviation *each = known;
         each < known + sizeof known / sizeof *known && (unsigned char)*each->brief <= word.items->code;
         each++)
        if ((unsigned char)*each->brief == word.items->code && is_either_form(word, each))
            return each;
    return NULL;
}

bool lern_has_either_form(lern_letters text, const lern_abbreviation *abbreviation)
{
    for (size_t at = 0; at < text.count; at++) {
        lern_letters rest = {text.items + at, text.count - at};
        /* Both forms start alike. */
        if ((rest.items->code == (unsigned char)*abbreviation->brief) &
                ((rest.items->traits & LERN_STARTS) != 0) &&
            is_either_form(lern_take_word(&rest), abbreviation))
            return true;
    }
    return false;
}
