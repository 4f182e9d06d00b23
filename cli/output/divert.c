#include "output/divert.h"

#include "base/buffer.h"
#include "base/message.h"
#include "base/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *name = "standard output";
static buffer target, draft;

const char *divert_name(void)
{
    return name;
}

static void require(bool succeeded, const char *path)
{
    if (!succeeded)
        fail("cannot write '%s': %s", path, strerror(errno));
}

static mode_t new_file_mode(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* Beside the file that `path` leads to, so that renaming it leaves a symbolic link in place. */
static int open_draft(const char *path, mode_t mode)
{
    static const char ending[] = ".part-XXXXXX";
    char *resolved = realpath(path, NULL);
    buffer_add_string(&target, resolved ? resolved : path);
    free(resolved);
    buffer_add_text(&draft, buffer_text(&target));
    buffer_add_byte(&target, '\0');
    buffer_add(&draft, ending, sizeof ending);
    const int descriptor = mkstemp(draft.bytes);
    require(descriptor >= 0, path);
    progress_set_unfinished(draft.bytes);
    (void)fchmod(descriptor, mode); /* Some file systems have no modes. */
    return descriptor;
}

void divert_output(const char *path)
{
    struct stat about, current;
    const bool exists = stat(path, &about) == 0;
    /* As /dev/stdout is. The shell may be appending to that file. */
    if (exists && fstat(STDOUT_FILENO, &current) == 0 && about.st_dev == current.st_dev &&
        about.st_ino == current.st_ino)
        return;
    name = path;
    require(exists ? access(path, W_OK) == 0 : errno == ENOENT && *path, path);
    /* A device or a pipe cannot be replaced. */
    const int descriptor = exists && !S_ISREG(about.st_mode)
                               ? open(path, O_WRONLY)
                               : open_draft(path, exists ? about.st_mode & 0777 : new_file_mode());
    require(descriptor >= 0 && dup2(descriptor, STDOUT_FILENO) >= 0, path);
    if (descriptor != STDOUT_FILENO)
        close(descriptor);
}

void divert_finish(void)
{
    if (!draft.bytes)
        return;
    require(fsync(STDOUT_FILENO) == 0 && rename(draft.bytes, target.bytes) == 0, name);
    progress_set_unfinished(NULL);
    buffer_free(&draft);
    buffer_free(&target);
}
