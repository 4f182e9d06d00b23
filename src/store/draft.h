/* A file that is written beside its target and then takes its place, whole or not at all. */
#ifndef LERN_STORE_DRAFT_H
#define LERN_STORE_DRAFT_H

#include <lern/base.h>

#include <limits.h>

typedef struct lern_draft {
    const char *path;      /* borrowed; as the caller gave it, for messages */
    char target[PATH_MAX]; /* `path` with its symbolic links followed */
    char name[32];         /* the draft's own, within the folder */
    bool named;            /* whether `name` exists and is ours to remove */
    int folder, descriptor;
} lern_draft;

/* It takes the access of the file `replaced`, if there is one. Call lern_draft_end afterwards, whatever this
 * gives. */
lern_status lern_draft_begin(lern_draft *draft, const char *path, const char *replaced);
lern_status lern_draft_write(lern_draft *draft, const void *bytes, size_t size, uint64_t offset);

/* Only the last step, syncing the folder, can fail with the new file in place, and its message says so. */
lern_status lern_draft_commit(lern_draft *draft);

/* Removes the draft unless it was committed. */
void lern_draft_end(lern_draft *draft);

/* A lern_io_visitor that removes drafts whose writers have died. */
void lern_draft_remove_if_leftover(const void *unused, int folder, const char *name);

/* Fills `target`, of PATH_MAX bytes, with `path` after following its symbolic links. */
lern_status lern_draft_resolve(const char *path, char *target);

/* A number that no other call, here or in another process, is likely to give. */
uint64_t lern_draft_unique(void);

/* Opens the folder in which a draft for `path` would be written. */
lern_status lern_draft_open_folder(const char *path, int *folder);

#endif
