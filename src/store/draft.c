#include "store/draft.h"

#include "base/error.h"
#include "base/io.h"
#include "base/random.h"
#include "store/access.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    MOST_LINKS = 40,            /* as Linux allows */
    MOST_NAMES_SEARCHED = 8192, /* for leftovers: about the time of one sync, however large the folder */
    SECONDS_TO_LOCK = 60,
    NAME_DIGITS = 16
};

#define NAME_START ".lern-"
#define NAME_END ".tmp"

static lern_status cannot_save(const lern_draft *draft, int error)
{
    return lern_fail(LERN_IO, "cannot save '%s': %s", draft->path, strerror(error));
}

/* The length of the part up to and including the last slash. */
static size_t folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

/* Unlike realpath, this follows a link to a file that does not exist yet. */
static lern_status find_target(lern_draft *draft)
{
    char link[PATH_MAX];
    const char *next = draft->path;
    for (int links = 0; links <= MOST_LINKS; links++) {
        const size_t kept = next[0] == '/' ? 0 : folder_length(draft->target), added = strlen(next) + 1;
        if (added > sizeof draft->target - kept)
            return cannot_save(draft, ENAMETOOLONG);
        memcpy(draft->target + kept, next, added);
        if (!lern_io_read_link(draft->target, link, sizeof link))
            return errno == EINVAL || errno == ENOENT ? LERN_OK : cannot_save(draft, errno);
        next = link;
    }
    return cannot_save(draft, ELOOP);
}

static lern_status open_folder(lern_draft *draft)
{
    char folder[PATH_MAX];
    const int length = (int)folder_length(draft->target);
    (void)snprintf(folder, sizeof folder, "%.*s", length, draft->target);
    draft->folder = lern_io_open(AT_FDCWD, length ? folder : ".", O_RDONLY | O_DIRECTORY, 0);
    return draft->folder >= 0 ? LERN_OK : cannot_save(draft, errno);
}

uint64_t lern_draft_unique(void)
{
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_REALTIME, &now);
    const uint64_t moment = lern_scramble((uint64_t)now.tv_sec << 32 | (uint64_t)now.tv_nsec);
    /* The stack's address tells threads apart. */
    return lern_scramble(lern_scramble(moment ^ (uint64_t)getpid()) ^ (uintptr_t)&now);
}

/* The target's own name is left out because it may be as long as a name can be. */
static void choose_name(lern_draft *draft)
{
    (void)snprintf(draft->name, sizeof draft->name, NAME_START "%0*" PRIx64 NAME_END, NAME_DIGITS,
                   lern_draft_unique());
}

static bool is_draft_name(const char *name)
{
    const size_t start = strlen(NAME_START);
    return strncmp(name, NAME_START, start) == 0 && strspn(name + start, "0123456789abcdef") == NAME_DIGITS &&
           strcmp(name + start + NAME_DIGITS, NAME_END) == 0;
}

/* A writer locks its draft before the first byte, and holds it until the rename. So one that is not locked
 * has lost its writer, unless it is still empty and new. */
void lern_draft_remove_if_leftover(const void *unused, int folder, const char *name)
{
    (void)unused;
    if (!is_draft_name(name))
        return;
    struct stat about;
    const int descriptor = lern_io_open(folder, name, O_RDONLY | O_NONBLOCK | O_NOFOLLOW, 0);
    if (descriptor >= 0 && lern_io_stat_open(descriptor, &about) && S_ISREG(about.st_mode) &&
        (about.st_size > 0 || about.st_mtime < time(NULL) - SECONDS_TO_LOCK) &&
        lern_io_try_shared_lock(descriptor))
        (void)lern_io_remove(folder, name);
    (void)lern_io_close(descriptor);
}

/* Unnamed where possible, so that even a kill leaves nothing behind. */
static lern_status create(lern_draft *draft, mode_t mode)
{
    choose_name(draft);
    draft->descriptor = lern_io_open_unnamed(draft->folder, mode);
    if (draft->descriptor >= 0)
        return LERN_OK;
    draft->descriptor = lern_io_open(draft->folder, draft->name, O_WRONLY | O_CREAT | O_EXCL, mode);
    draft->named = draft->descriptor >= 0;
    return draft->named ? LERN_OK : cannot_save(draft, errno);
}

lern_status lern_draft_resolve(const char *path, char *target)
{
    lern_draft draft = {.path = path};
    LERN_TRY(find_target(&draft));
    memcpy(target, draft.target, sizeof draft.target);
    return LERN_OK;
}

lern_status lern_draft_open_folder(const char *path, int *folder)
{
    lern_draft draft = {.path = path, .folder = -1};
    LERN_TRY(find_target(&draft));
    LERN_TRY(open_folder(&draft));
    *folder = draft.folder;
    return LERN_OK;
}

lern_status lern_draft_begin(lern_draft *draft, const char *path, const char *replaced)
{
    *draft = (lern_draft){.path = path, .folder = -1, .descriptor = -1};
    if (!path || !path[0])
        return lern_fail(LERN_INVALID, "no file was named to save");
    struct stat old;
    const bool replacing = lern_io_stat(replaced, &old);
    if (!replacing && errno != ENOENT)
        return cannot_save(draft, errno);
    if (replacing && !S_ISREG(old.st_mode))
        return lern_fail(LERN_IO, "cannot save '%s': it is %s", path,
                         S_ISDIR(old.st_mode) ? "a directory" : "not a regular file");
    LERN_TRY(find_target(draft));
    LERN_TRY(open_folder(draft));
    lern_io_visit_folder(draft->folder, MOST_NAMES_SEARCHED, lern_draft_remove_if_leftover, NULL);
    LERN_TRY(create(draft, replacing ? 0600 : 0666));
    /* Where files cannot be locked, nobody can take this one for a leftover either. */
    (void)lern_io_lock(draft->descriptor);
    if (replacing && !lern_access_copy(draft->descriptor, false, replaced, &old))
        return cannot_save(draft, errno);
    return LERN_OK;
}

lern_status lern_draft_write(lern_draft *draft, const void *bytes, size_t size, uint64_t offset)
{
    if (!lern_io_write(draft->descriptor, bytes, size, offset))
        return cannot_save(draft, errno);
    lern_io_start_sync(draft->descriptor, size, offset);
    return LERN_OK;
}

lern_status lern_draft_commit(lern_draft *draft)
{
    if (!lern_io_sync(draft->descriptor))
        return cannot_save(draft, errno);
    /* A link cannot replace a file, so an unnamed draft too passes through its own name. */
    if (!draft->named && !lern_io_link(draft->descriptor, draft->folder, draft->name))
        return cannot_save(draft, errno);
    draft->named = true;
    if (!lern_io_rename(draft->folder, draft->name, draft->target + folder_length(draft->target)))
        return cannot_save(draft, errno);
    draft->named = false;
    if (!lern_io_sync_folder(draft->folder))
        return lern_fail(LERN_IO, "'%s' was saved, but may not survive a power cut: syncing its folder: %s",
                         draft->path, strerror(errno));
    return LERN_OK;
}

void lern_draft_end(lern_draft *draft)
{
    /* The sync has reported any error that closing could. */
    lern_io_release(draft->descriptor);
    if (draft->named)
        (void)lern_io_remove(draft->folder, draft->name);
    (void)lern_io_close(draft->folder);
}
