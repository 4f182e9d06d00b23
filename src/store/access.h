/* Who may use a file that takes another's place. */
#ifndef LERN_STORE_ACCESS_H
#define LERN_STORE_ACCESS_H

#include "base/io.h"

/* Gives a file the group, access control list, mode and, where permitted, owner of the one at `path`, which
 * `old` describes. If it starts private, no step lets in anyone whom that one kept out. A folder can be
 * searched by whoever may read it. False sets errno. */
bool lern_access_copy(int descriptor, bool is_folder, const char *path, const struct stat *old);

#endif
