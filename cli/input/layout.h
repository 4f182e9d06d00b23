/* Where a CSV or TSV file's header is, and what separates its cells, judged from its first records. */
#ifndef CLI_LAYOUT_H
#define CLI_LAYOUT_H

#include "input/lines.h"

#define LIKELY_SEPARATORS "\t;,|"

enum {
    MOST_TITLE_RECORDS = 20
};

typedef struct layout {
    char separator;
    uint64_t header_line; /* 0 if the file is blank */
    size_t columns;       /* not counting those at the right that have neither name nor values */
} layout;

/* Nonzero fields of `given` are taken as they are. A file of one column gets the `usual` separator.
 * Says so when it skips a title, and fails when it cannot tell a title from the header. */
layout layout_find(lines *source, layout given, char usual);

#endif
