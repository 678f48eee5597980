#include "console/doctor/checks.h"
#include "shared/base/disk.h"

#include "shared/base/files.h"
#include "shared/base/text.h"
#include "shared/base/units.h"

#include <curses.h>
#include <errno.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <term.h>

#define MIN_COLUMNS 80
#define MIN_ROWS 24
#define MIN_FREE_BYTES GIB
/* One for each console, and as many again for those that reconnect, in a contest of 2,000. */
#define MIN_DESCRIPTORS 4096

static bool can_show_screens(const char *name)
{
    int status = 0;
    if (text_is_empty(name) || setupterm(name, STDOUT_FILENO, &status) != OK)
        return false;
    bool can_move_cursor = tigetstr("cup") != NULL;
    del_curterm(cur_term);
    return can_move_cursor;
}

void check_terminal(const DoctorRun *visit)
{
    const char *name = g_getenv("TERM") ? g_getenv("TERM") : "";
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    if (!can_show_screens(name))
        checkup_ails(visit->checkup, AILMENT_WARNING, "Terminal", "export TERM=xterm-256color",
                     "TERM is \"%s\", which is not known to show screens", name);
    else if (size.ws_col && (size.ws_col < MIN_COLUMNS || size.ws_row < MIN_ROWS))
        checkup_ails(visit->checkup, AILMENT_WARNING, "Terminal", "enlarge the window",
                     "%ux%u, and screens are made for %dx%d or more", size.ws_col, size.ws_row,
                     MIN_COLUMNS, MIN_ROWS);
    else
        checkup_ok(visit->checkup, "Terminal", "%s", name);
    const char *charset = NULL;
    if (g_get_charset(&charset))
        checkup_ok(visit->checkup, "Characters", "UTF-8");
    else
        checkup_ails(visit->checkup, AILMENT_WARNING, "Characters", "export LC_ALL=C.UTF-8",
                     "%s, in which some names and statements cannot be shown", charset);
}

void check_home(const DoctorRun *visit)
{
    g_autofree char *folder = g_build_filename(g_get_user_config_dir(), "agon", NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(TemporaryFolder) trial =
        folder_make(folder, &error) ? temporary_folder_new(folder, &error) : NULL;
    if (trial)
        checkup_ok(visit->checkup, "Home", "a login can be saved in %s", folder);
    else
        checkup_ails(visit->checkup, AILMENT_WARNING, "Home",
                     "set XDG_CONFIG_HOME to a folder that this user can write to",
                     "no login can be saved: %s", error->message);
}

/* With no network to ask, the one sure sign is a time before this program's file was written. */
void check_clock(const DoctorRun *visit)
{
    int64_t now_unix_ms = g_get_real_time() / US_PER_MS;
    struct stat program = {0};
    stat("/proc/self/exe", &program);
    if (now_unix_ms + 24 * MS_PER_HOUR < program.st_mtime * MS_PER_S)
        checkup_ails(visit->checkup, AILMENT_FAULT, "Clock",
                     "timedatectl set-ntp false; timedatectl set-time 'YYYY-MM-DD HH:MM'",
                     "%s, which is before this program was made",
                     format_local_time(now_unix_ms).text);
    else
        checkup_ok(visit->checkup, "Clock", "%s; compare that with a watch",
                   format_local_time(now_unix_ms).text);
}

static const char *const dangers[] = {
    [DISK_IN_MEMORY] = "is in memory, so a power cut would lose every run",
    [DISK_ON_NETWORK] = "is on a network, where the store is not safe",
    [DISK_FAT] = "is on FAT, which cannot keep passwords from other users",
};

void check_disk(const DoctorRun *visit)
{
    g_autofree char *folder = g_canonicalize_filename(visit->contest ? visit->contest : ".", NULL);
    const char *cure =
        "keep the contest in a folder of yours on a local disk, and name it with --contest";
    Ailment ailment = visit->contest ? AILMENT_FAULT : AILMENT_WARNING;
    Disk disk;
    if (!disk_survey(folder, &disk, NULL) || access(folder, W_OK) != 0) {
        checkup_ails(visit->checkup, ailment, "Disk", cure, "%s: %s", folder, g_strerror(errno));
        return;
    }
    if (dangers[disk.kind])
        checkup_ails(visit->checkup, ailment, "Disk", cure, "%s %s", folder, dangers[disk.kind]);
    else if (disk.free_bytes < MIN_FREE_BYTES)
        checkup_ails(visit->checkup, ailment, "Disk", "make room for 1 GiB or more",
                     "only %s free in %s", format_size(disk.free_bytes).text, folder);
    else
        checkup_ok(visit->checkup, "Disk", "%s free in %s", format_size(disk.free_bytes).text,
                   folder);
}

/* The broker raises its own soft limit to the hard one. */
void check_descriptors(const DoctorRun *visit)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    if (limit.rlim_max >= MIN_DESCRIPTORS)
        checkup_ok(visit->checkup, "Descriptors", "up to %ju", (uintmax_t)limit.rlim_max);
    else
        checkup_ails(
            visit->checkup, AILMENT_WARNING, "Descriptors",
            "add the line `* hard nofile 65536` to /etc/security/limits.conf, and log in again",
            "only %ju, and each console takes one", (uintmax_t)limit.rlim_max);
}
