#include "store/access.h"

#include <errno.h>

/* CIFS says EACCES for EPERM. EINVAL is an id that this user namespace does not map, and ENOTSUP a file
 * system without owners or modes. */
static bool is_refusal(int error)
{
    return error == EPERM || error == EACCES || error == EINVAL || error == ENOTSUP || error == ENOSYS;
}

bool lern_access_copy(int descriptor, bool is_folder, const char *path, const struct stat *old)
{
    mode_t mode = old->st_mode & (S_IRWXU | S_IRWXG | S_IRWXO);
    if (is_folder)
        mode |= S_IRWXU | (mode & (S_IRGRP | S_IROTH)) >> 2;
    if (lern_io_set_owner(descriptor, (uid_t)-1, old->st_gid)) {
        if (!lern_io_copy_acl(descriptor, is_folder, path))
            return false;
    } else if (is_refusal(errno)) {
        /* The group changes, so it and the others get only what both had. */
        const mode_t common = mode & (mode >> 3) & S_IRWXO;
        mode = (mode & S_IRWXU) | common << 3 | common;
    } else {
        return false;
    }
    return (lern_io_set_mode(descriptor, mode) || is_refusal(errno)) &&
           (lern_io_set_owner(descriptor, old->st_uid, (gid_t)-1) || is_refusal(errno));
}
