/* Links waiting to be learnt, as they were given. */
#ifndef LERN_CUES_LINKS_H
#define LERN_CUES_LINKS_H

#include "cues/words.h"

typedef struct lern_link {
    uint32_t cue, target;
    double value; /* above 0 */
} lern_link;

struct lern_links {
    lern_link_options options;
    lern_words words;
    LERN_ARRAY(lern_link) list;
};

/* Adds all of `from`, which must have the same options. A failure may leave some added. */
lern_status lern_links_extend(lern_links *links, const lern_links *from);

#endif
