#include "shared/base/disk.h"

#include "shared/base/error.h"

#include <linux/magic.h>
#include <sys/vfs.h>

static DiskKind kind_of(uint32_t magic)
{
    switch (magic) {
    case TMPFS_MAGIC:
    case RAMFS_MAGIC:
        return DISK_IN_MEMORY;
    case NFS_SUPER_MAGIC:
    case SMB_SUPER_MAGIC:
    case CIFS_SUPER_MAGIC:
    case SMB2_SUPER_MAGIC:
    case V9FS_MAGIC:
    case CEPH_SUPER_MAGIC:
    case AFS_FS_MAGIC:
        return DISK_ON_NETWORK;
    case MSDOS_SUPER_MAGIC:
    case EXFAT_SUPER_MAGIC:
        return DISK_FAT;
    default:
        return DISK_LOCAL;
    }
}

bool disk_survey(const char *path, Disk *out, GError **error)
{
    struct statfs status;
    if (statfs(path, &status) != 0)
        return error_from_errno(error, ERROR_UNAVAILABLE, path);
    *out = (Disk){kind_of((uint32_t)status.f_type), (int64_t)status.f_bavail * status.f_bsize};
    return true;
}
