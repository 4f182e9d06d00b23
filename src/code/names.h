/* Different names, numbered in order of first sight. Case and outer spaces make no difference. */
#ifndef LERN_CODE_NAMES_H
#define LERN_CODE_NAMES_H

#include "base/alloc.h"

/* Start from {0}. It borrows the names, until lern_name_set_own. */
typedef struct lern_name_set {
    LERN_ARRAY(lern_text) names;
    uint32_t *slots; /* a name's number plus one, or 0 */
    size_t slot_count;
    char *text;
} lern_name_set;

#define LERN_NO_NAME UINT32_MAX

uint32_t lern_name_set_find(const lern_name_set *set, lern_text name);

/* Finds or adds a feature's name. It refuses one that is blank or not UTF-8. */
lern_status lern_name_set_add(lern_name_set *set, lern_text name, uint32_t *number);

/* Copies the names' text. Nothing may be added afterwards. */
lern_status lern_name_set_own(lern_name_set *set);
void lern_name_set_free(lern_name_set *set);

#endif
