#include "broker/store/reserve.h"

#include "shared/base/disk.h"
#include "shared/base/files.h"
#include "shared/base/units.h"

#include <fcntl.h>
#include <sys/stat.h>

#define JOURNAL_ROOM_BYTES (4 * MIB)
#define FILE_BYTES (2 * MIB)
/* These are far enough apart that giving the file up does not lead to making it again. */
#define GIVE_UP_BELOW_BYTES MIB
#define MAKE_FROM_BYTES (8 * MIB)
#define CHECK_MS 100

struct Reserve {
    char *state_dir;
    char *file_path;
    char *journal_path;
    guint timer; /* 0 until it is started. */
};

Reserve *reserve_new(const char *contest_path)
{
    Reserve *reserve = g_new0(Reserve, 1);
    reserve->state_dir = g_build_filename(contest_path, "state", NULL);
    reserve->file_path = g_build_filename(reserve->state_dir, "reserve", NULL);
    reserve->journal_path = g_build_filename(reserve->state_dir, "contest.db-wal", NULL);
    unlink(reserve->file_path);
    return reserve;
}

/* The file's length stays, so no reader sees a change. A failure only means less in reserve. */
static void allocate_past_end(const char *path, int open_flags, int64_t room_bytes)
{
    g_auto(Descriptor) fd = open(path, O_WRONLY | O_CLOEXEC | open_flags, 0600);
    struct stat status;
    if (fd >= 0 && fstat(fd, &status) == 0 &&
        status.st_blocks * S_BLKSIZE < status.st_size + room_bytes)
        fallocate(fd, FALLOC_FL_KEEP_SIZE, status.st_size, room_bytes);
}

static int64_t measure_free_bytes(const Reserve *reserve)
{
    Disk disk;
    return disk_survey(reserve->state_dir, &disk, NULL) ? disk.free_bytes : 0;
}

static gboolean keep_room(void *data)
{
    const Reserve *reserve = data;
    int64_t free_bytes = measure_free_bytes(reserve);
    /* The other half of the last bytes is for the other files. */
    allocate_past_end(reserve->journal_path, 0, MIN(JOURNAL_ROOM_BYTES, free_bytes / 2));
    if (free_bytes < GIVE_UP_BELOW_BYTES)
        unlink(reserve->file_path);
    else if (free_bytes >= MAKE_FROM_BYTES)
        allocate_past_end(reserve->file_path, O_CREAT, FILE_BYTES);
    return G_SOURCE_CONTINUE;
}

void reserve_start(Reserve *reserve)
{
    keep_room(reserve);
    reserve->timer = g_timeout_add(CHECK_MS, keep_room, reserve);
}

void reserve_free(Reserve *reserve)
{
    if (reserve->timer) {
        g_source_remove(reserve->timer);
        allocate_past_end(reserve->file_path, O_CREAT,
                          MIN(FILE_BYTES, measure_free_bytes(reserve)));
    }
    g_free(reserve->state_dir);
    g_free(reserve->file_path);
    g_free(reserve->journal_path);
    g_free(reserve);
}
