/* Proving a whole file sound. Each kind's contents are held against what learning would have made of them,
 * by meaning and not by bytes, so that a file stays sound when a later release lays its own out otherwise. */
#ifndef LERN_CHECK_CHECK_H
#define LERN_CHECK_CHECK_H

#include "base/error.h"
#include "store/file.h"

/* Each opens `path`, whose pages are sound. */
lern_status lern_check_table(const char *path, const lern_run *run);
lern_status lern_check_patterns(const char *path, const lern_run *run);
lern_status lern_check_cues(const char *path, const lern_run *run);

static inline lern_status lern_require(const lern_file *file, bool condition, const char *otherwise)
{
    return condition ? LERN_OK : lern_file_damaged(file, otherwise);
}

#endif
